import type { FieldEdit } from "../../model/index.js";

/** Gives the text of a chart's template with a guard in it. A second call changes nothing more. */
export type TemplateRewrite = (text: string) => string;

/**
 * The ways to write a guard in a chart's template. That is no YAML until it is rendered, so these go by its lines, and
 * only the next render shows which of them holds.
 */
export function templateRewrites(kind: string, edit: FieldEdit): TemplateRewrite[] {
  const inDocuments =
    (rewrite: TemplateRewrite): TemplateRewrite =>
    (text) =>
      text
        .split(/^(?=---)/m)
        .map((document) => (/^\uFEFF?kind: *["']?(\w+)/m.exec(document)?.[1] === kind ? rewrite(document) : document))
        .join("");
  if (edit.op === "remove") return [inDocuments((document) => withoutItems(document, edit.value))];
  if (edit.op !== "set" || edit.path[1] !== "annotations") return [];
  const line = `${edit.path[2]}: ${edit.value}`;
  const quoted = `${edit.path[2]}: "${edit.value}"`;
  const inserted = (after: RegExp, lines: string): TemplateRewrite =>
    inDocuments((document) =>
      document.includes(lines) || document.includes(line) ? document : document.replace(after, `$&${lines}`),
    );
  // An `annotations` key that the template has may be behind a condition that is false.
  return [
    inserted(/(?<=^metadata:\s*\n(?:[ {#].*\r?\n)*?)^( {2})annotations:(\r?\n)/m, `$1$1${line}$2`),
    inserted(/^metadata:(\r?\n)(?=(?:\{\{.*\r?\n)*( +))/m, `$2annotations:$1$2$2${line}$1`),
    inserted(/^metadata: *\{(?!\{)/m, `annotations: {${quoted}}, `),
  ];
}

/** Without the lines that hold just one of these items, in a block list or as a whole flow list. */
function withoutItems(text: string, items: readonly unknown[]): string {
  const itemOf = (line: string): string | undefined => /^ *(?:- +|\w+: *\[)["']?([\w./-]+)["']?\]?\s*$/.exec(line)?.[1];
  return text
    .split(/(?<=\n)/)
    .filter((line) => !items.includes(itemOf(line)))
    .join("");
}
