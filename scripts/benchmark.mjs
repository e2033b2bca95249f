// Times the built CLI, and measures its peak memory: on generated repositories, or on the directories given.
//   npm run benchmark [-- DIR...]
import { execFile, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { create } from "tar";
import { chartFiles, overlayFleet, releaseFleet, renamedFleet } from "./generate-fleet.mjs";
import { inRepository } from "./scratch-repository.mjs";

const CLI = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const RUNS = 5;
const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
const CACHE = mkdtempSync(join(tmpdir(), "gitops-lint-cache-"));
process.env.GITOPS_LINT_CACHE_DIR = CACHE;
process.on("exit", () => rmSync(CACHE, { recursive: true, force: true }));

function timed(args, cwd) {
  const start = performance.now();
  const options = { cwd, encoding: "utf8", stdio: ["ignore", "ignore", "pipe"] };
  const { status, stderr } = spawnSync(process.execPath, args, options);
  if (status !== 0 && status !== 1) throw new Error(stderr);
  return { seconds: (performance.now() - start) / 1000, megabytes: Number(stderr.trim().split("\n").at(-1)) / 1024 };
}

/** The median run of each command. They take turns, so that a busy moment slows all alike. */
function medians(commands, cwd, prepare = () => {}) {
  const round = () =>
    commands.map((args) => {
      prepare();
      return timed(args, cwd);
    });
  const rounds = Array.from({ length: RUNS }, round);
  return commands.map((_, index) => rounds.map((it) => it[index]).sort((a, b) => a.seconds - b.seconds)[RUNS >> 1]);
}

/** All but `check` are for the last commit, where there is one with a parent. Gives the figures of the first command. */
function measure(name, directory, { commands = ["check", "plan", "diff"], isCold = false } = {}) {
  const hasParent = spawnSync("git", ["rev-parse", "--verify", "HEAD^"], { cwd: directory }).status === 0;
  const shown = hasParent ? commands : ["check"];
  const figures = medians(
    shown.map((command) => [
      "--import",
      REPORT_PEAK,
      CLI,
      command,
      ...(command === "check" ? [] : ["--base", "HEAD^"]),
    ]),
    directory,
    () => isCold && rmSync(CACHE, { recursive: true, force: true }),
  );
  const texts = figures.map(({ seconds, megabytes }, index) => {
    const ratio = index > 0 ? ` (${(seconds / figures[index - 1].seconds).toFixed(2)} times ${shown[index - 1]})` : "";
    return `${shown[index]} ${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB${ratio}`;
  });
  console.log(`${name}: ${texts.join("; ")}`);
  return figures[0];
}

/** Measures one size, and then ten times each of its parts. */
async function measureGrowth(size, measureSize) {
  const names = Object.entries(size).map(([part, number]) => `${number} ${part}`);
  const usual = await measureSize(names.join(", "), size);
  for (const [part, number] of Object.entries(size)) {
    const larger = await measureSize(`${number * 10} ${part}`, { ...size, [part]: number * 10 });
    const growth = (figure) => (larger[figure] / usual[figure]).toFixed(1);
    console.log(`  ${growth("seconds")} times the time, ${growth("megabytes")} times the memory`);
  }
}

const generated = (fleet, options) => (name, size) =>
  inRepository(fleet(size), (directory) => measure(name, directory, options));

/** Fills the cache from a chart repository on loopback, which is gone before anything is timed. */
async function measureCached(name, { artifacts }) {
  const names = Array.from({ length: artifacts }, (_, index) => `web-${index}`);
  const files = names.flatMap((chart) =>
    Object.entries(chartFiles(chart, 5)).map(([file, text]) => [`${chart}/${file}`, text]),
  );
  const entries = Object.fromEntries(
    names.map((chart) => [chart, [{ name: chart, version: "1.0.0", urls: [`${chart}.tgz`] }]]),
  );
  return inRepository([Object.fromEntries(files)], async (cwd) => {
    const server = createServer(({ url }, response) => {
      if (url === "/index.yaml") response.end(JSON.stringify({ apiVersion: "v1", entries }));
      else create({ gzip: true, cwd }, [url.slice(1, -".tgz".length)]).pipe(response);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const commits = releaseFleet({ releases: artifacts }, `http://127.0.0.1:${server.address().port}`);
    return inRepository(commits, async (directory) => {
      await promisify(execFile)(process.execPath, [CLI, "fetch"], { cwd: directory }).finally(() => server.close());
      return measure(name, directory);
    });
  });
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
  await measureGrowth({ apps: 100, clusters: 3, overlays: 2 }, generated(overlayFleet));
  await measureGrowth({ releases: 50, templates: 10 }, generated(releaseFleet, { isCold: true }));
  await measureGrowth({ artifacts: 30 }, measureCached);
  await measureGrowth({ renames: 20 }, generated(renamedFleet, { commands: ["migrate"] }));
}
