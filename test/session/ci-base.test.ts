import { describe, expect, it } from "vitest";
import { findRepository } from "../../src/git/repository.js";
import { ciBase } from "../../src/session/ci-base.js";
import { repositoryWith } from "../support/checkout.js";

const NONE = "0".repeat(40);
const GONE = "1".repeat(40);

function baseFor(env, event?, checkout = repositoryWith({ a: "" })) {
  const github = event && { GITHUB_EVENT_PATH: checkout.write({ event: JSON.stringify(event) }).path("event") };
  return ciBase(findRepository(checkout.directory), checkout.git("rev-parse", "HEAD"), { ...github, ...env });
}

describe("the base of a GitHub job", () => {
  const repository = { default_branch: "main" };

  it.each([
    ["a pull request", { pull_request: { base: { sha: GONE, ref: "main" } } }, { revision: GONE, branch: "main" }],
    [
      "a merge queue",
      { merge_group: { base_sha: GONE, base_ref: "refs/heads/main" } },
      { revision: GONE, branch: "main" },
    ],
    [
      "a push",
      { before: GONE, ref: "refs/heads/a/b", repository },
      { revision: GONE, branch: "a/b", isReplaced: true },
    ],
    ["a new branch", { before: NONE, ref: "refs/heads/x", repository }, { revision: "origin/main", branch: "x" }],
    [
      "a forced push",
      { before: GONE, forced: true, ref: "refs/heads/x", repository },
      { revision: "origin/main", branch: "x" },
    ],
    ["the first push", { before: NONE, ref: "refs/heads/main", repository }, { branch: "main" }],
    ["a tag", { before: NONE, ref: "refs/tags/v1", repository }, {}],
    ["a schedule", { schedule: "0 0 * * *" }, {}],
  ])("for %s", (_, event, base) => {
    expect(baseFor({}, event)).toEqual(base);
  });

  it("is the first parent of the test merge, which may be newer than the event says", () => {
    const checkout = repositoryWith({ a: "" });
    const stale = checkout.git("rev-parse", "HEAD");
    const tip = checkout.commit({ b: "" });
    checkout.git("switch", "--quiet", "--detach", stale);
    const sha = checkout.commit({ c: "" });
    checkout.git("switch", "--quiet", "--detach", tip);
    checkout.git("merge", "--no-edit", sha);
    expect(baseFor({}, { pull_request: { base: { sha: stale }, head: { sha } } }, checkout).revision).toBe(tip);
  });
});

describe("the base of a GitLab job", () => {
  const push = { CI_COMMIT_BRANCH: "x", CI_DEFAULT_BRANCH: "main" };

  it.each([
    ["a merge request", { CI_MERGE_REQUEST_DIFF_BASE_SHA: "a", CI_MERGE_REQUEST_TARGET_BRANCH_SHA: "" }, "a"],
    ["merged results", { CI_MERGE_REQUEST_DIFF_BASE_SHA: "a", CI_MERGE_REQUEST_TARGET_BRANCH_SHA: "b" }, "b"],
    ["a push", { ...push, CI_COMMIT_BEFORE_SHA: "HEAD" }, "HEAD"],
    ["a new branch", { ...push, CI_COMMIT_BEFORE_SHA: NONE }, "origin/main"],
    ["a schedule", { ...push, CI_COMMIT_BRANCH: "main", CI_COMMIT_BEFORE_SHA: NONE }, undefined],
  ])("for %s", (_, env, revision) => {
    expect(baseFor({ GITLAB_CI: "true", ...env }).revision).toBe(revision);
  });
});

it("has no answer outside CI", () => {
  expect(() => baseFor({})).toThrow("needs the environment of a GitHub or GitLab job");
});
