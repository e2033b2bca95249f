import type { ReportOptions } from "./options.js";
import { type Style, styleOf, wrap } from "./style.js";

/** A rule's page: set for reading on a terminal, and anywhere else the Markdown as it is. */
export function formatPage(page: string, options: ReportOptions): string {
  if (!options.color) return page;
  const style = styleOf(options);
  const parts = page.replaceAll("\r\n", "\n").split(/^ *```.*\n?/m);
  return parts.map((part, index) => (index % 2 ? codeText(style, part) : proseText(style, part))).join("");
}

function codeText({ paint }: Style, code: string): string {
  return code.replace(/^.+$/gm, (line) => `    ${(line.trimStart().startsWith("#") ? paint.dim : paint.cyan)(line)}`);
}

function proseText(style: Style, prose: string): string {
  const { paint } = style;
  const unwrapped = prose.replace(/(?<=^[^#|\n].*)\n *(?![#|\s]|[-*] |\d+\. |$)/gm, " ");
  const lines = unwrapped.split("\n").flatMap((line) => {
    if (line.startsWith("#")) return paint.bold(line.replace(/^#+ /, ""));
    if (line.startsWith("|")) return line;
    const hanging = /^ *(?:[-*]|\d+\.) /.exec(line)?.[0].length ?? 0;
    return wrap(style, line, 0, hanging).map((part, index) => (index ? " ".repeat(hanging) : "") + part);
  });
  return lines.join("\n").replace(/`([^`]+)`/g, (_, code: string) => paint.cyan(code));
}
