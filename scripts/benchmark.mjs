// Times the built CLI, and measures its peak memory: on generated repositories, or on the directories given.
//   npm run benchmark [-- DIR...]
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { generateFleet } from "./generate-fleet.mjs";

const CLI = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const RUNS = 5;
const SIZE = { apps: 100, clusters: 3, overlays: 2 };
const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

function once(args, cwd) {
  const start = performance.now();
  const options = { cwd, encoding: "utf8", stdio: ["ignore", "ignore", "pipe"] };
  const { status, stderr } = spawnSync(process.execPath, args, options);
  if (status !== 0 && status !== 1) throw new Error(stderr);
  return { seconds: (performance.now() - start) / 1000, megabytes: Number(stderr.trim().split("\n").at(-1)) / 1024 };
}

/** The median run of each command. They take turns, so that a busy moment slows all alike. */
function medians(commands, cwd) {
  const rounds = Array.from({ length: RUNS }, () => commands.map((args) => once(args, cwd)));
  return commands.map(
    (_, index) => rounds.map((round) => round[index]).sort((a, b) => a.seconds - b.seconds)[RUNS >> 1],
  );
}

/** The plan and the diff are those of the last commit, where there is one with a parent. */
function measure(name, directory) {
  const hasParent = spawnSync("git", ["rev-parse", "--verify", "HEAD^"], { cwd: directory }).status === 0;
  const commands = [["check"], ...(hasParent ? ["plan", "diff"].map((command) => [command, "--base", "HEAD^"]) : [])];
  const [lint, plan, diff] = medians(
    commands.map((args) => ["--import", REPORT_PEAK, CLI, ...args]),
    directory,
  );
  const figures = ({ seconds, megabytes }) => `${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB`;
  const planned = plan ? `; plan ${figures(plan)} (${(plan.seconds / lint.seconds).toFixed(2)} times)` : "";
  const diffed = diff ? `; diff ${figures(diff)} (${(diff.seconds / plan.seconds).toFixed(2)} times the plan)` : "";
  console.log(`${name}: lint ${figures(lint)}${planned}${diffed}`);
  return lint;
}

/** Its last commit changes one image. */
function measureFleet(name, size) {
  const directory = mkdtempSync(join(tmpdir(), "gitops-lint-"));
  const identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"];
  const git = (...args) => execFileSync("git", [...identity, ...args], { cwd: directory });
  try {
    git("init", "--quiet");
    for (const version of ["1.0.0", "1.0.1"]) {
      generateFleet(directory, size, version);
      git("add", "--all");
      git("commit", "--quiet", "--message", version);
    }
    return measure(name, directory);
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}

console.log(`Node ${process.version}, ${cpus().length} cores, ${cpus()[0]?.model}; the median of ${RUNS} runs`);
const [bare, version] = medians([
  ["-e", "0"],
  [CLI, "--version"],
]);
console.log(
  `--version: ${version.seconds.toFixed(3)} s (${(version.seconds / bare.seconds).toFixed(2)} times node -e 0)`,
);
const directories = process.argv.slice(2);
for (const directory of directories) measure(directory, directory);
if (directories.length === 0) {
  const usual = measureFleet(`${SIZE.apps} apps, ${SIZE.clusters} clusters, ${SIZE.overlays} overlays`, SIZE);
  for (const [part, number] of Object.entries(SIZE)) {
    const larger = measureFleet(`${number * 10} ${part}`, { ...SIZE, [part]: number * 10 });
    const growth = (figure) => (larger[figure] / usual[figure]).toFixed(1);
    console.log(`  ${growth("seconds")} times the time, ${growth("megabytes")} times the memory`);
  }
}
