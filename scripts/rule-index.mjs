// Writes docs/rules.md from the built CLI's catalogue. With --check, only says whether the page is current.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

const PAGE = "docs/rules.md";
const { rules } = JSON.parse(execFileSync(process.execPath, ["dist/cli.js", "rules", "--format", "json"]));

function table(wanted) {
  const rows = rules
    .filter(({ scope }) => scope === wanted)
    .sort((a, b) => (a.id < b.id ? -1 : 1))
    .map(({ id, severity, summary }) => `| [\`${id}\`](../rules/${id}/README.md) | ${severity} | ${cell(summary)} |`);
  return ["| Rule | Severity | Flags |", "|---|---|---|", ...rows].join("\n");
}

const cell = (text) => text.replaceAll("|", "\\|");

const page = `<!-- Written by scripts/rule-index.mjs. -->
# Rules

Each rule's page says what happens, shows the YAML before and after, and gives the safe way out. \`gitops-lint explain RULE\`
prints it. The severity here is the default and the worst: a rule may report a milder case lower. The [config](config.md)
changes a severity or turns a rule off.

## Rules on the repository

These judge one revision, and run on every check.

${table("tree")}

## Rules on a change

These read the plan, and run when two revisions are compared: with \`--base\` or \`--staged\`, and in \`plan\` and \`impact\`.

${table("change")}
`;

if (!process.argv.includes("--check")) writeFileSync(PAGE, page);
else if (readFileSync(PAGE, "utf8").replaceAll("\r\n", "\n") !== page) {
  console.error(`${PAGE} is out of date: run npm run build, then node scripts/rule-index.mjs.`);
  process.exitCode = 1;
}
