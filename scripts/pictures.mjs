// Draws the README's pictures from what the built CLI prints.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { CHART_UPGRADE } from "./chart-upgrade.mjs";
import { inRepository } from "./scratch-repository.mjs";

const COLUMNS = 120;
const [CELL, ROW, MARGIN] = [8.4, 19, 18];
const INK = "#d5dae2";
const COLOURS = { 31: "#ff7b72", 32: "#7ee787", 33: "#e3b341", 34: "#79b8ff", 35: "#d2a8ff", 36: "#76e3ea" };

/** The CLI wraps its sentences and uses colour only on a terminal, so it is told that it has one. */
function onTerminal(directory, args) {
  const terminal = `data:text/javascript,Object.assign(process.stdout, { isTTY: true, columns: ${COLUMNS} })`;
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ["--import", terminal, resolve("dist/cli.js"), ...args],
    {
      cwd: directory,
      encoding: "utf8",
      env: { ...process.env, FORCE_COLOR: "1", NO_COLOR: "" },
    },
  );
  if (status !== 1) throw new Error(`gitops-lint ${args.join(" ")} exited ${status}: ${stderr}`);
  return `\u001b[2m$\u001b[22m gitops-lint ${args.join(" ")}\n${stdout.trimEnd()}`;
}

/** Runs of text with one look, each at its cell, so that the picture holds in any monospace font. */
function runsOf(output) {
  const runs = [];
  let [row, column, look] = [0, 0, {}];
  for (const [piece, code] of output.replaceAll("\u001b[", "\uE000").matchAll(/\uE000(\d+)m|[^\uE000]/gu)) {
    if (code) {
      const change = { 1: { bold: true }, 2: { dim: true }, 22: { bold: false, dim: false } }[code];
      look = { ...look, ...(change ?? { colour: COLOURS[code] }) };
      continue;
    }
    if (piece === "\n" || column === COLUMNS) [row, column] = [row + 1, 0];
    if (piece === "\n") continue;
    const last = runs.at(-1);
    if (last?.look === look && last.row === row) last.text += piece;
    else if (piece !== " ") runs.push({ row, column, look, text: piece });
    column++;
  }
  return runs;
}

function svg(title, output) {
  const runs = runsOf(output);
  const cells = (amount) => Number((amount * CELL).toFixed(1));
  const [width, height] = [cells(COLUMNS) + 2 * MARGIN, (runs.at(-1).row + 1) * ROW + 2 * MARGIN];
  const texts = runs.map(({ row, column, look: { colour, bold, dim }, text }) => {
    const shown = text.trimEnd();
    const attributes = [
      `x="${MARGIN + cells(column)}" y="${MARGIN + row * ROW + 14}" textLength="${cells([...shown].length)}"`,
      colour && `fill="${colour}"`,
      bold && 'font-weight="bold"',
      dim && 'opacity=".65"',
    ];
    return `<text ${attributes.filter(Boolean).join(" ")}>${shown.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</text>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">
<title>${title}</title>
<rect width="100%" height="100%" rx="8" fill="#14181f"/>
<g font-family="Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="14" fill="${INK}" xml:space="preserve" style="white-space:pre">
${texts.join("\n")}
</g>
</svg>
`;
}

const report = onTerminal("examples/five-footguns", ["--rule", "namespace-bundled-with-workloads"]);
writeFileSync("docs/images/report.svg", svg("A report on the example repository", report));
const plan = await inRepository(CHART_UPGRADE, (directory) => onTerminal(directory, ["plan", "--base", "HEAD^"]));
writeFileSync("docs/images/plan.svg", svg("The plan of a chart upgrade that drops a claim", plan));
