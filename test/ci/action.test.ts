import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { cacheKey } from "../../scripts/action/outputs.mjs";
import { serve } from "../remote/servers.js";
import { directoryWith, repositoryWith } from "../support/checkout.js";
import { helmRelease, manifest } from "../support/manifests.js";
import { allowLinesIn, REMOVAL, SHOP } from "../support/shop.js";
import { ACTION, runAction, shallowCheckout } from "./runner.js";

const BLOCKED = /^::error file=clusters\/prod\/apps\.yaml,line=\d+,col=\d+,title=change-deletes-namespace::/m;
const repository = { default_branch: "main" };

/** A branch off `main`, and GitHub's test merge of it once `main` has moved on by `meanwhile`. */
function pullRequest(files, { message = "Change", meanwhile = () => {}, origin = repositoryWith(SHOP) } = {}) {
  const base = origin.git("rev-parse", "main");
  origin.git("checkout", "--quiet", "-b", "change");
  origin.commit(files, message);
  const head = origin.commit({ "README.md": "Later" });
  origin.git("checkout", "--quiet", "main");
  meanwhile(origin);
  origin.git("checkout", "--quiet", "-b", "test-merge");
  origin.git("merge", "--quiet", "--no-ff", "--no-edit", "change");
  const event = { pull_request: { base: { sha: base, ref: "main" }, head: { sha: head } }, repository };
  return { origin, base, head, event, workspace: shallowCheckout(origin, origin.git("rev-parse", "HEAD")) };
}

test("fails a pull request from a shallow clone, with annotations, a summary and SARIF", () => {
  const { workspace, event } = pullRequest(REMOVAL);
  const { status, stdout, summary, output } = runAction(workspace, "pull_request", event, {
    "sarif-file": "out/a.sarif",
  });
  expect(stdout).toMatch(BLOCKED);
  expect(summary).toContain("delete PersistentVolumeClaim/shop/ledger  [DATA]");
  expect(workspace.read("out/a.sarif")).toContain('"ruleId": "change-deletes-namespace"');
  expect(output).toBe("sarif-file=out/a.sarif\nexit-code=1\n");
  expect(status).toBe(1);
});

test("passes once an earlier commit of the pull request has the lines that the summary gave", () => {
  const blocked = pullRequest(REMOVAL);
  const message = `Retire\n\n${allowLinesIn(runAction(blocked.workspace, "pull_request", blocked.event).summary)}`;
  const { workspace, event } = pullRequest(REMOVAL, { message });
  expect(runAction(workspace, "pull_request", event)).toMatchObject({ status: 0, output: "exit-code=0\n" });
});

test("blames a pull request neither for old findings nor for what main did meanwhile", () => {
  const old = pullRequest({});
  expect(runAction(old.workspace, "pull_request", old.event).status).toBe(0);
  const { workspace, event } = pullRequest({}, { meanwhile: (origin) => origin.commit(REMOVAL) });
  expect(runAction(workspace, "pull_request", event).status).toBe(0);
});

test("deepens past a long history, whose old Allow-Delete lines do not count", () => {
  const origin = repositoryWith(SHOP);
  origin.commit({}, "Old\n\nAllow-Delete: */*\nAllow-Delete: */*/*");
  const meanwhile = () => {
    for (let commits = 0; commits < 60; commits++) origin.git("commit", "--quiet", "--allow-empty", "--message=More");
  };
  const { head, event } = pullRequest(REMOVAL, { origin, meanwhile });
  event.pull_request.base.sha = origin.git("rev-parse", "main");
  expect(runAction(shallowCheckout(origin, head), "pull_request", event).stdout).toMatch(BLOCKED);
});

test("reads the config from the base, unless told otherwise", () => {
  const { workspace, event } = pullRequest({
    ...REMOVAL,
    ".gitops-lint.yaml": "ignore: [{paths: ['**'], reason: no}]",
  });
  expect(runAction(workspace, "pull_request", event).stdout).toMatch(BLOCKED);
  expect(runAction(workspace, "pull_request", event, { "config-from": "head" }).status).toBe(0);
});

test.each([
  ["a merge queue", "merge_group", (base) => ({ merge_group: { base_sha: base, base_ref: "refs/heads/main" } }), {}],
  ["a push", "push", (before) => ({ before, ref: "refs/heads/change" }), {}],
  ["a new branch", "push", () => ({ before: "0".repeat(40), ref: "refs/heads/change" }), {}],
  ["a forced push", "push", () => ({ before: "1".repeat(40), forced: true, ref: "refs/heads/change" }), {}],
  ["a named branch", "workflow_dispatch", () => ({}), { base: "main" }],
  ["a way back from the head", "workflow_dispatch", () => ({}), { base: "HEAD~2" }],
])("finds the base of %s", (_, name, eventOf, inputs) => {
  const { origin, base, head } = pullRequest(REMOVAL);
  expect(runAction(shallowCheckout(origin, head), name, { ...eventOf(base), repository }, inputs).stdout).toMatch(
    BLOCKED,
  );
});

test("checks the whole repository on an event with no base", () => {
  const { origin, base } = pullRequest({});
  const { stdout, status } = runAction(shallowCheckout(origin, base), "schedule", { repository });
  expect(stdout).toContain("title=namespace-bundled-with-workloads");
  expect(status).toBe(1);
});

test("does not pass a pull request that the checkout lacks", () => {
  const { origin, base, event } = pullRequest(REMOVAL);
  const { stdout, status } = runAction(shallowCheckout(origin, base), "pull_request_target", event);
  expect(stdout).toContain("does not hold the pull request");
  expect(status).toBe(2);
});

test("takes patterns and the level to fail on", () => {
  const { workspace, event } = pullRequest(REMOVAL);
  expect(runAction(workspace, "pull_request", event, { "allow-delete": "*/*,\n*/*/*\n" }).status).toBe(0);
  expect(runAction(workspace, "pull_request", event, { "fail-on": "never" }).status).toBe(0);
});

test("an input is never part of a script", () => {
  expect(ACTION.runs.steps.map(({ run }) => run ?? "").join()).not.toContain("${{");
  const { workspace, event } = pullRequest({});
  const { stdout, status } = runAction(workspace, "pull_request", event, { base: "$(touch ran)\n::warning::" });
  expect(stdout).toMatch(/^::error title=gitops-lint::.*is not in this repository.*\n$/);
  expect(status).toBe(2);
  expect(existsSync(workspace.path("ran"))).toBe(false);
});

test("fetches unless it is told not to, and only from the hosts of the base", async () => {
  const { url } = await serve();
  const source = (url) => manifest("source.toolkit.fluxcd.io/v1", "HelmRepository", "shop/charts", { spec: { url } });
  const origin = repositoryWith({ ...SHOP, "shop/app.yaml": [source("s3://charts"), helmRelease("shop/app", "app")] });
  const { workspace, event } = pullRequest(
    { "shop/app.yaml": [source(url), helmRelease("shop/app", "other")] },
    { origin },
  );
  const stdoutWith = (inputs) => runAction(workspace, "pull_request", event, inputs).stdout;
  expect(stdoutWith({})).toContain("the base does not name 127.0.0.1");
  expect(stdoutWith({ fetch: "false" })).toContain("Run with --fetch");
});

test("keeps the cache under a new key only when its entries have changed", () => {
  const cache = directoryWith();
  const keys = [{}, { "store/a": "" }, {}, { "store/b": "" }].map((files) => cacheKey(cache.write(files).directory));
  expect([keys[0], keys[1] === keys[2], keys[2] === keys[3]]).toEqual([undefined, true, false]);
});
