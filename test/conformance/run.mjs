// Checks the plan against the real controllers. See docs/conformance.md.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { ENGINES } from "./controllers/index.mjs";
import { findLab, missingFrom } from "./lab/programs.mjs";
import { Records } from "./records.mjs";
import { report } from "./report.mjs";
import { SCENARIOS } from "./scenarios/index.mjs";

/** Scenarios stay on their cluster when they end, so a fresh one takes over after this many. */
const PER_CLUSTER = 250;

const project = fileURLToPath(new URL("../..", import.meta.url));
const { values: options, positionals: words } = parseArgs({
  options: { records: { type: "string" } },
  allowPositionals: true,
});
const scenarios = SCENARIOS.filter(
  ({ name }) => words.length === 0 || words.some((word) => new RegExp(word).test(name)),
);
if (scenarios.length === 0) throw new Error(`No scenario's name matches ${words.join(" or ")}.`);

execFileSync(process.execPath, ["scripts/build.mjs", "--no-types"], { cwd: project, stdio: "inherit" });
const lab = findLab(project);
const directory = resolve(options.records ?? mkdtempSync(join(tmpdir(), "gitops-lint-records-")));
mkdirSync(directory, { recursive: true });
const records = new Records(directory);
const unavailable = new Map();

for (const [engine, { needs }] of Object.entries(ENGINES)) {
  const missing = missingFrom(lab, needs);
  const waiting = scenarios.filter((scenario) => scenario.engine === engine && !records.read(scenario));
  if (missing.length > 0) unavailable.set(engine, `${lab} lacks ${missing.join(", ")}`);
  else for (const batch of batchesOf(waiting)) playOnFreshCluster(engine, batch);
}

const agreed = await report(scenarios, records, unavailable);
if (!agreed) console.error(`The scenarios' repositories are kept in ${directory}`);
else if (!options.records) rmSync(directory, { recursive: true });
process.exitCode = agreed ? 0 : 1;

function batchesOf(waiting) {
  const batches = waiting.filter(({ alone }) => alone).map((scenario) => [scenario]);
  const sharing = waiting.filter(({ alone }) => !alone);
  while (sharing.length > 0) batches.push(sharing.splice(0, PER_CLUSTER));
  return batches;
}

function playOnFreshCluster(engine, batch) {
  console.log(`Playing ${batch.length} under ${engine}`);
  const work = mkdtempSync(join(tmpdir(), "gitops-lint-lab-"));
  writeFileSync(join(work, "batch.json"), JSON.stringify({ engine, lab, records: directory, scenarios: batch }));
  // Argo CD always binds a metrics port on every address, hence a network of its own.
  // With process ids of its own too, no server outlives the batch, however that ends.
  const isolation = ["--net", "--pid", "--fork", "--kill-child", "--map-root-user"];
  const command = [process.execPath, join(project, "test/conformance/batch.mjs"), work];
  const { status, error } = spawnSync("unshare", [...isolation, ...command], { stdio: "inherit" });
  if (error) console.error(`The suite needs Linux and its unshare program: ${error.message}`);
  if (status === 0 || error) rmSync(work, { recursive: true });
  else console.error(`The servers' logs are kept in ${work}`);
}
