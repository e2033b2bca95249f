// The GitHub Action's one step: annotations on the lines, the report in the job summary and a comment, SARIF on request.
import { spawnSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { ApiError, Repository } from "./github.mjs";
import { ActionError, fetchHistory } from "./history.mjs";
import { cacheKey, setOutput } from "./outputs.mjs";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const { env } = process;
const event = env.GITHUB_EVENT_PATH ? JSON.parse(readFileSync(env.GITHUB_EVENT_PATH, "utf8")) : {};
const path = env.INPUT_PATH || ".";
const repository = new Repository(env);
// Git, the CLI and its plugins have no use for the token.
delete env.INPUT_TOKEN;

function choice(name, value, choices) {
  if (!choices.includes(value)) throw new ActionError(`The input ${name} must be ${choices.join(" or ")}.`);
  return value;
}

function annotate(level, message) {
  console.log(`::${level} title=gitops-lint::${message.replace(/[%\r\n]/g, encodeURIComponent)}`);
}

/** Tells of a call that GitHub refuses, and goes on without it. */
async function attempt(call, level, explain) {
  try {
    return await call();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    annotate(level, explain(error.message));
  }
}

/** The option that reads `Allow-Delete:` lines from these descriptions. What a template hides in a comment does not count. */
function allowedBy(descriptions) {
  const text = descriptions.map((body) => (body ?? "").replace(/<!--.*?(?:-->|$)/gs, "")).join("\n");
  if (!/allow-delete:/i.test(text)) return [];
  const file = join(mkdtempSync(join(env.RUNNER_TEMP || tmpdir(), "gitops-lint-")), "description");
  writeFileSync(file, text);
  return [`--message-file=${file}`];
}

async function comment(text) {
  const request = event.pull_request;
  if (env.INPUT_COMMENT !== "true" || !request) return;
  const isFork = request.head?.repo?.full_name !== request.base?.repo?.full_name;
  const advice = isFork ? "The token of a fork's pull request cannot write." : "The job needs `pull-requests: write`.";
  await attempt(
    // Each path that a workflow checks has a comment of its own.
    () => repository.keepComment(request.number, `<!-- gitops-lint ${encodeURIComponent(path)} -->`, text),
    isFork ? "notice" : "warning",
    (reason) => `No comment was written: ${reason}. ${advice} The report is in the job summary.`,
  );
}

async function check() {
  if (!existsSync(path)) throw new ActionError(`The path ${path} does not exist. Run actions/checkout first.`);
  const trustsBase = choice("config-from", env.INPUT_CONFIG_FROM || "base", ["base", "head"]) === "base";
  const loadsPlugins = choice("plugins", env.INPUT_PLUGINS || "false", ["true", "false"]) === "true";
  const fetches = choice("fetch", env.INPUT_FETCH || "true", ["true", "false"]) === "true";
  choice("comment", env.INPUT_COMMENT || "false", ["true", "false"]);
  const allowed = (env.INPUT_ALLOW_DELETE ?? "").split(/[,\n]/).flatMap((pattern) => pattern.trim() || []);
  const base = env.INPUT_BASE === "none" ? undefined : fetchHistory(path, env.INPUT_BASE || "auto", env, event);
  const options = [
    `--fail-on=${env.INPUT_FAIL_ON || "error"}`,
    ...(base ? [`--base=${base}`, ...allowed.map((pattern) => `--allow-delete=${pattern}`)] : []),
    ...(base ? allowedBy([event.pull_request?.body]) : []),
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

  let report = run("--format=github");
  // A deletion that a description acknowledged must not fail the merge queue, or the push that follows.
  if (base && !event.pull_request && report.stdout.includes("Allow-Delete: ")) {
    const descriptions = await attempt(
      () => repository.descriptionsOf(event),
      "notice",
      (reason) => `The pull request's description was not read: ${reason}. The job needs \`pull-requests: read\`.`,
    );
    const more = allowedBy(descriptions ?? []);
    options.push(...more);
    if (more.length > 0) report = run("--format=github");
  }
  process.stdout.write(report.stdout);
  const markdown = run("--format=markdown").stdout;
  if (env.GITHUB_STEP_SUMMARY) appendFileSync(env.GITHUB_STEP_SUMMARY, markdown);
  await comment(markdown);
  const sarif = env.INPUT_SARIF_FILE?.trim();
  if (sarif) {
    mkdirSync(dirname(sarif), { recursive: true });
    // Code scanning takes a finding that a report leaves out for one that was fixed.
    run("--format=sarif", `--output=${sarif}`, ...(base ? ["--all"] : []));
    setOutput("sarif-file", sarif);
  }
  return report.status;
}

try {
  process.exitCode = await check();
} catch (error) {
  if (!(error instanceof ActionError)) throw error;
  annotate("error", error.message);
  // The comment on an earlier commit must not pass for this one's.
  await comment("### gitops-lint: the check could not run\n\nThe job's log says why.\n");
  process.exitCode = 2;
}
const key = cacheKey(env.GITOPS_LINT_CACHE_DIR);
if (key) setOutput("cache-key", key);
setOutput("exit-code", process.exitCode);
