import type { Rule } from "../model/index.js";
import { jsonText, logText } from "./escape.js";
import type { ReportOptions } from "./options.js";
import { paragraphs, severityPaint, styleOf, wrap } from "./style.js";

const TITLES = {
  tree: "Rules on the repository",
  change: "Rules on a change (with --base or --staged, and in a plan)",
};

export function formatCatalogue(all: readonly Rule[], format: "text" | "json", options: ReportOptions): string {
  const rules = all.map(({ id, severity, scope, summary }) => ({
    id,
    severity,
    scope: scope === "change" ? "change" : "tree",
    summary,
  }));
  if (format === "json") return jsonText({ schemaVersion: 1, rules });

  const style = styleOf(options);
  const widest = Math.max(...rules.map(({ id }) => id.length));
  const indent = `  ${" ".repeat(widest)}  warning  `.length;
  const sections = Object.entries(TITLES).map(([section, title]) => [
    style.paint.bold(title),
    ...rules
      .filter(({ scope }) => scope === section)
      .flatMap(({ id, severity, summary }) => {
        const opening = `  ${id.padEnd(widest)}  ${severityPaint(style, severity)(severity.padEnd(7))}  `;
        return wrap(style, summary, indent).map((line, index) => (index ? " ".repeat(indent) : opening) + line);
      }),
  ]);
  return logText(paragraphs([...sections, [style.paint.dim("`gitops-lint explain RULE` prints a rule's page.")]]));
}
