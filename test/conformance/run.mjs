// Checks the plan against real Argo CD: `npm run test:conformance [-- WORD...]`. See docs/conformance.md.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { installPrograms } from "./programs.mjs";

const project = fileURLToPath(new URL("../..", import.meta.url));
const programs = installPrograms(project);
execFileSync(process.execPath, ["scripts/build.mjs", "--no-types"], { cwd: project, stdio: "inherit" });

// The application controller always binds its metrics port on every address, hence a network of its own.
// With process ids of its own too, no server outlives the suite, however that ends.
const isolation = ["--net", "--pid", "--fork", "--kill-child", "--map-root-user"];
const work = mkdtempSync(join(tmpdir(), "gitops-lint-lab-"));
const suite = [join(project, "test/conformance/suite.mjs"), programs, work, ...process.argv.slice(2)];
const { status, error } = spawnSync("unshare", [...isolation, process.execPath, ...suite], { stdio: "inherit" });

if (error) console.error(`The suite needs Linux and its unshare program: ${error.message}`);
if (status === 0 || error) rmSync(work, { recursive: true });
else console.error(`The servers' logs and the scenarios' repositories are kept in ${work}`);
process.exitCode = status ?? 1;
