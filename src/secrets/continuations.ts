/**
 * Of consecutive `key=value` lines, the indexes of those that go on with a quoted value from above.
 * What looks like a key there is part of a secret.
 */
export function continuations(lines: readonly string[]): Set<number> {
  const found = new Set<number>();
  let open: { readonly quote: string; readonly index: number } | undefined;
  for (const [index, line] of lines.entries()) {
    if (!open) {
      const [, quote, rest = ""] = /^[^=#]*=\s*("""|["'`])(.*)/.exec(line) ?? [];
      const isClosed = quote && (rest.trimEnd().endsWith(quote) || rest.includes(`${quote} #`));
      if (quote && !isClosed) open = { quote, index };
    } else if (line.trimEnd().endsWith(open.quote)) {
      for (let inner = open.index + 1; inner <= index; inner++) found.add(inner);
      open = undefined;
    }
  }
  return found;
}
