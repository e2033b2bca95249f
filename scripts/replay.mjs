// Plans each of a repository's last commits against its first parent, with the built CLI. One JSON line a commit.
//   node scripts/replay.mjs DIR [COUNT=50] [REV=HEAD]
import { execFileSync, spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const CLI = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const [directory, count = "50", revision = "HEAD"] = process.argv.slice(2);
if (!directory) {
  console.error("Usage: node scripts/replay.mjs DIR [COUNT] [REV]");
  process.exit(2);
}

const options = { cwd: directory, encoding: "utf8", maxBuffer: 2 ** 30 };
const log = ["log", "--first-parent", "--min-parents=1", "--format=%H %s", `-n${count}`, "--end-of-options", revision];
const totals = { commits: 0, failed: 0, error: 0, warning: 0, info: 0 };
for (const line of execFileSync("git", log, options).split("\n").filter(Boolean)) {
  const [commit, ...words] = line.split(" ");
  const run = spawnSync(process.execPath, [CLI, "plan", "--head", commit, "--format", "json"], options);
  const failure = run.status === 0 || run.status === 1 ? undefined : run.stderr;
  const { findings = [], plan = [] } = failure === undefined ? JSON.parse(run.stdout) : {};
  totals.commits++;
  if (failure !== undefined) totals.failed++;
  for (const { severity } of findings) totals[severity]++;
  console.log(
    JSON.stringify({
      commit,
      subject: words.join(" "),
      failure,
      deletes: plan.filter(({ action }) => action === "delete").length,
      findings: findings.map(({ rule, severity, file, line, message }) => ({ rule, severity, file, line, message })),
    }),
  );
}
console.error(JSON.stringify(totals));
process.exitCode = totals.failed > 0 ? 1 : 0;
