import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { directoryWith } from "../support/checkout.js";

export const ACTION = parse(readFileSync("action.yml", "utf8"));

/** One commit and no history, as actions/checkout leaves it. */
export function shallowCheckout(origin, commit) {
  const checkout = directoryWith();
  checkout.git("init", "--quiet");
  checkout.git("remote", "add", "origin", `file://${origin.directory}`);
  checkout.git("fetch", "--quiet", "--no-tags", "--depth=1", "origin", commit);
  checkout.git("checkout", "--quiet", "--detach", commit);
  return checkout;
}

/** Runs the Action's shell steps as GitHub's runner does, up to the first that fails. */
export function runAction(workspace, name, event, inputs = {}, variables = {}) {
  const runner = directoryWith({ "event.json": JSON.stringify(event), summary: "", output: "" });
  const github = {
    GITHUB_ACTIONS: "true",
    GITHUB_ACTION_PATH: process.cwd(),
    GITHUB_EVENT_NAME: name,
    GITHUB_EVENT_PATH: runner.path("event.json"),
    GITHUB_STEP_SUMMARY: runner.path("summary"),
    GITHUB_OUTPUT: runner.path("output"),
    RUNNER_TEMP: runner.directory,
    GITOPS_LINT_CACHE_DIR: undefined,
    ...variables,
  };
  const outputs = {};
  const evaluate = (text) =>
    text
      .replace(/\$\{\{ inputs\.(\S+) \}\}/g, (_, id) => inputs[id] ?? ACTION.inputs[id].default)
      .replace("${{ github.token }}", "job-token")
      .replace(/\$\{\{ steps\.(\S+)\.outputs\.(\S+) \}\}/g, (_, id, name) => outputs[id][name]);
  let last = { status: 0, stdout: "" };
  for (const step of ACTION.runs.steps.filter(({ run }) => run)) {
    if (last.status !== 0) break;
    const env = Object.fromEntries(Object.entries(step.env ?? {}).map(([key, value]) => [key, evaluate(value)]));
    runner.write({ output: "" });
    last = workspace.spawn("bash", ["--noprofile", "--norc", "-eo", "pipefail", "-c", step.run], { ...github, ...env });
    outputs[step.id] = Object.fromEntries(
      runner
        .read("output")
        .split("\n")
        .map((line) => line.split("=")),
    );
  }
  return { ...last, summary: runner.read("summary"), output: runner.read("output") };
}
