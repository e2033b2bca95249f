// The GitHub Action's one step: annotations on the lines, the plan in the job summary, SARIF on request.
import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { ActionError, fetchHistory } from "./history.mjs";
import { cacheKey, setOutput } from "./outputs.mjs";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const { env } = process;

function choice(name, value, choices) {
  if (!choices.includes(value)) throw new ActionError(`The input ${name} must be ${choices.join(" or ")}.`);
  return value;
}

function check() {
  const path = env.INPUT_PATH || ".";
  if (!existsSync(path)) throw new ActionError(`The path ${path} does not exist. Run actions/checkout first.`);
  const trustsBase = choice("config-from", env.INPUT_CONFIG_FROM || "base", ["base", "head"]) === "base";
  const loadsPlugins = choice("plugins", env.INPUT_PLUGINS || "false", ["true", "false"]) === "true";
  const fetches = choice("fetch", env.INPUT_FETCH || "true", ["true", "false"]) === "true";
  const allowed = (env.INPUT_ALLOW_DELETE ?? "").split(/[,\n]/).flatMap((pattern) => pattern.trim() || []);
  const base = env.INPUT_BASE === "none" ? undefined : fetchHistory(path, env.INPUT_BASE || "auto", env);
  const options = [
    `--fail-on=${env.INPUT_FAIL_ON || "error"}`,
    ...(base ? [`--base=${base}`, ...allowed.map((pattern) => `--allow-delete=${pattern}`)] : []),
    ...(base && trustsBase ? [`--config-from=${base}`] : []),
    ...(fetches ? ["--fetch"] : []),
    ...(loadsPlugins ? ["--plugins"] : []),
  ];
  const run = (...more) => {
    const args = [CLI, "check", ...options, ...more, "--", path];
    const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8", maxBuffer: 1 << 30 });
    if (status !== 0 && status !== 1)
      throw new ActionError(stderr.replace(/^gitops-lint: /, "").trim() || "gitops-lint was stopped.");
    return { status, stdout };
  };

  const { status, stdout } = run("--format=github");
  process.stdout.write(stdout);
  if (env.GITHUB_STEP_SUMMARY) appendFileSync(env.GITHUB_STEP_SUMMARY, run("--format=markdown").stdout);
  const sarif = env.INPUT_SARIF_FILE?.trim();
  if (sarif) {
    mkdirSync(dirname(sarif), { recursive: true });
    // Code scanning takes a finding that a report leaves out for one that was fixed.
    run("--format=sarif", `--output=${sarif}`, ...(base ? ["--all"] : []));
    setOutput("sarif-file", sarif);
  }
  return status;
}

try {
  process.exitCode = check();
} catch (error) {
  if (!(error instanceof ActionError)) throw error;
  console.log(`::error title=gitops-lint::${error.message.replace(/[%\r\n]/g, encodeURIComponent)}`);
  process.exitCode = 2;
}
const key = cacheKey(env.GITOPS_LINT_CACHE_DIR);
if (key) setOutput("cache-key", key);
setOutput("exit-code", process.exitCode);
