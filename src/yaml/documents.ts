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

/** A document as the text before its `items`, each item, and the text after. It stays whole if an item cannot stand alone. */
export function splitItems(text: string, count: number): string[] {
  const list = count > 0 ? /^items:[ \t]*\r?\n( *)- /m.exec(text) : null;
  if (!list || /[\s[{,]&\S/.test(text)) return [text];
  const starts: number[] = [];
  let end = text.length;
  for (const line of text.matchAll(new RegExp(`^(?:(${list[1]}-\\s)|[^\\s#])`, "gm"))) {
    if (line.index <= list.index || end < text.length) continue;
    if (line[1]) starts.push(line.index);
    else end = line.index;
  }
  const cuts = [0, ...starts, end];
  return starts.length === count ? cuts.map((start, index) => text.slice(start, cuts[index + 1])) : [text];
}
