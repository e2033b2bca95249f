// Builds the package when it is packed, or installed from git. For a global install from git, as pre-commit makes,
// npm runs this without installing the build's tools first.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";

// `npm pack` prints the tarball's name on stdout, and pre-commit reads it there.
const node = (...args) => execFileSync(process.execPath, args, { stdio: ["ignore", process.stderr, process.stderr] });

if (!existsSync("node_modules/rolldown")) {
  const local = ["--global=false", "--prefix", ".", "--include=dev", "--dry-run=false"];
  node(process.env.npm_execpath, "ci", ...local, "--ignore-scripts", "--no-audit", "--no-fund");
}
node("scripts/build.mjs");
