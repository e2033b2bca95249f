// Draws the README's picture of the pull request comment. It needs cmark-gfm and chromium on the PATH.
import { execFileSync, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { CHART_UPGRADE } from "./chart-upgrade.mjs";
import { inRepository } from "./scratch-repository.mjs";

const [WIDTH, HEIGHT] = [900, 1370];

const STYLE = `body { margin: 16px; padding: 4px 20px; border: 1px solid #d1d9e0; border-radius: 6px; color: #1f2328;
    font: 14px/1.5 Liberation Sans, Helvetica, sans-serif }
  code { font: 12px/1.45 DejaVu Sans Mono, Menlo, monospace; background: #eff1f3; border-radius: 5px; padding: 2px 4px }
  pre { background: #f6f8fa; border-radius: 6px; padding: 12px } pre code { background: none; padding: 0 }
  h3, h4, p, ul, ol, pre { margin: 10px 0 } table { border-collapse: collapse }
  td, th { border: 1px solid #d1d9e0; padding: 5px 12px }
  ins, del { text-decoration: none } ins { background: #dafbe1; color: #116329 } del { background: #ffebe9; color: #82071e }`;

await inRepository(CHART_UPGRADE, (directory) => {
  const args = [resolve("dist/cli.js"), "--base", "HEAD^", "--format", "markdown"];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: directory, encoding: "utf8" });
  if (status !== 1) throw new Error(`gitops-lint exited ${status}: ${stderr}`);

  const html = execFileSync("cmark-gfm", ["--unsafe", "--extension", "table"], { input: stdout, encoding: "utf8" })
    .replace("<details>", "<details open>")
    .replace(/^\+.*/gm, "<ins>$&</ins>")
    .replace(/^-.*/gm, "<del>$&</del>");
  const page = join(directory, "comment.html");
  writeFileSync(page, `<!doctype html><meta charset="utf-8"><style>${STYLE}</style>${html}`);
  const quiet = ["gpu", "quic", "background-networking", "component-update", "sync"].map((it) => `--disable-${it}`);
  execFileSync(
    "chromium",
    [
      ...["--headless", "--no-first-run", "--hide-scrollbars", ...quiet],
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
      `--user-data-dir=${join(directory, "profile")}`,
      `--window-size=${WIDTH},${HEIGHT}`,
      `--screenshot=${resolve("docs/images/comment.png")}`,
      pathToFileURL(page).href,
    ],
    { stdio: "ignore" },
  );
});
