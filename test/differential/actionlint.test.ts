import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { repositoryWith } from "../support/checkout.js";
import { runProgram } from "./programs.js";

const CLEAN = { status: 0, stdout: "", stderr: "" };

function lintWorkflow(workflow) {
  const files = { "action.yml": readFileSync("action.yml", "utf8"), ".github/workflows/a.yml": workflow };
  return runProgram("actionlint", [], { cwd: repositoryWith(files).directory });
}

test("actionlint accepts the project's workflow, and the Action that it uses", () => {
  expect(runProgram("actionlint", [])).toEqual(CLEAN);
});

test("actionlint accepts the documented workflow", () => {
  const [, workflow] = /# \.github\/workflows\/gitops-lint\.yml\n([^`]+)/.exec(readFileSync("docs/ci.md", "utf8"));
  expect(lintWorkflow(workflow.replace("OWNER/gitops-lint@REV", "./"))).toEqual(CLEAN);
});

// actionlint does not look into a composite action's steps, so they are given to it as a workflow's.
test("actionlint accepts the Action's steps", () => {
  const { inputs, runs } = parse(readFileSync("action.yml", "utf8"));
  const declared = Object.fromEntries(Object.keys(inputs).map((name) => [name, { type: "string" }]));
  const jobs = { action: { "runs-on": "ubuntu-latest", steps: runs.steps } };
  expect(lintWorkflow({ on: { workflow_call: { inputs: declared } }, jobs })).toEqual(CLEAN);
});
