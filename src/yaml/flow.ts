import yaml from "js-yaml";

export const MISSED_COMMA = "missed comma between flow collection entries";

/** Each line that is mended costs a parse. */
const MOST_LINES = 200;

/** Between brackets, Go lets a plain scalar go on in a line of any indentation. This indents such lines for js-yaml. */
export function withFlowIndented(text: string): string {
  const lines = text.split("\n");
  for (let mended = -1, count = 0; count < MOST_LINES; count++) {
    const { line, column } = missedComma(lines.join("\n")) ?? { line: -1, column: 0 };
    const written = lines[line] ?? "";
    if (line <= mended || written.search(/\S/) !== column) break;
    const above = lines.findLast((other, index) => index < line && other.trim() !== "") ?? "";
    lines[line] = " ".repeat(above.search(/[^\s-]|$/) + 1) + written;
    mended = line;
  }
  return lines.join("\n");
}

function missedComma(text: string): yaml.Mark | undefined {
  try {
    yaml.loadAll(text, undefined, { json: true });
    return undefined;
  } catch (error) {
    return error instanceof yaml.YAMLException && error.reason === MISSED_COMMA ? error.mark : undefined;
  }
}
