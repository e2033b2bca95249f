export interface DocumentText {
  /** Where it starts in the file. */
  readonly offset: number;
  readonly text: string;
}

/**
 * A file's documents, numbered as the parser numbers them. Positions come from a far slower parser than values do, so
 * it is given one document and not the file.
 */
export function splitDocuments(text: string): DocumentText[] {
  const starts = [...text.matchAll(/^\uFEFF?---(?=\s|$)/gm)].map((marker) => marker.index);
  // Comments above the first marker belong to the first document.
  if (!/^[ \t]*[^\s#%]/m.test(text.slice(0, starts[0]))) starts.shift();
  return [0, ...starts].map((offset, index) => ({ offset, text: text.slice(offset, starts[index]) }));
}
