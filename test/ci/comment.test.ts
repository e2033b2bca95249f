import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { CLI, directoryWith, repositoryWith } from "../support/checkout.js";
import { REMOVAL, SHOP } from "../support/shop.js";
import { runAction } from "./runner.js";

const COMMENT = { comment: "true" };
const ALLOW = "Retire the shop.\r\n\r\nAllow-Delete: */*\r\n";

/** Comments of other people, more than one page holds. */
const chatter = (body) =>
  Array.from({ length: 130 }, (_, index) => ({
    id: index + 1,
    body,
    user: { type: "User", login: "a" },
    author: { id: 2 },
  }));

async function forge(state = {}) {
  const store = directoryWith({ state: JSON.stringify({ comments: [], resources: {}, ...state }) });
  const server = spawn(process.execPath, ["test/ci/forge-server.mjs", store.path("state")]);
  onTestFinished(() => server.kill());
  const url = `http://127.0.0.1:${Number((await once(server.stdout, "data"))[0])}`;
  const env = { GITHUB_API_URL: url, GITHUB_REPOSITORY: "acme/fleet" };
  return { url, env, comments: () => JSON.parse(store.read("state")).comments };
}

function change() {
  const checkout = repositoryWith(SHOP);
  const [base, head] = [checkout.git("rev-parse", "HEAD"), checkout.commit(REMOVAL)];
  const event = (body = null, from = "acme/fleet") => ({
    pull_request: {
      number: 7,
      body,
      base: { sha: base, repo: { full_name: "acme/fleet" } },
      head: { sha: head, repo: { full_name: from } },
    },
  });
  return { checkout, base, head, event };
}

test("keeps one comment up to date, and leaves alone those that only start like it", async () => {
  const { env, comments } = await forge({ comments: chatter("<!-- gitops-lint . -->\nMine") });
  const { checkout, event } = change();
  const blocked = runAction(checkout, "pull_request", event(), COMMENT, env);
  expect([blocked.status, comments().at(-1).body]).toEqual([1, `<!-- gitops-lint . -->\n${blocked.summary}`]);
  expect(blocked.summary).toContain("# delete Namespace/shop");

  expect(runAction(checkout, "pull_request", event(ALLOW), COMMENT, env).status).toBe(0);
  const own = comments().filter(({ body }) => !body.endsWith("Mine"));
  expect(own).toMatchObject([
    { id: 131, body: expect.stringMatching(/No new findings, and \d+ acknowledged deletions \(1 with data: `Pers/) },
  ]);

  expect(runAction(checkout, "pull_request", event(), { ...COMMENT, base: "gone" }, env).status).toBe(2);
  expect(comments().slice(130)).toMatchObject([{ body: expect.stringMatching(/could not run/) }]);
});

test("writes no comment unless asked", async () => {
  const { env, comments } = await forge();
  const { checkout, event } = change();
  expect([runAction(checkout, "pull_request", event(), {}, env).status, comments()]).toEqual([1, []]);
});

test.each([
  ["other/fleet", /::notice .*403.*fork.*job summary/],
  ["acme/fleet", /::warning .*403.*pull-requests: write/],
])("falls back to the job summary where the token of %s cannot write", async (from, told) => {
  const { env } = await forge({ readOnly: true });
  const { checkout, event } = change();
  const { status, stdout, summary } = runAction(checkout, "pull_request", event(ALLOW, from), COMMENT, env);
  expect({ status, stdout, summary }).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(told),
    summary: expect.stringMatching(/^### gitops-lint/),
  });
});

test("a line that a template keeps in an HTML comment acknowledges nothing", () => {
  const { checkout, event } = change();
  expect(runAction(checkout, "pull_request", event(`<!--\n${ALLOW}-->`)).status).toBe(1);
});

test("the description also counts in the merge queue, and for the push of the merged request alone", async () => {
  const { checkout, base, head } = change();
  const statusOf = async (name, event, resources) =>
    runAction(checkout, name, event, {}, (await forge({ resources })).env).status;
  const queue = { merge_group: { base_sha: base, head_ref: `refs/heads/gh-readonly-queue/main/pr-7-${base}` } };
  const pulls = (merged_at) => ({ [`/repos/acme/fleet/commits/${head}/pulls`]: [{ merged_at, body: ALLOW }] });
  expect([
    await statusOf("merge_group", queue, { "/repos/acme/fleet/pulls/7": { body: ALLOW } }),
    await statusOf("push", { before: base, after: head }, pulls("2025-01-01T00:00:00Z")),
    await statusOf("push", { before: base, after: head }, pulls(null)),
  ]).toEqual([0, 0, 1]);
});

test("the documented GitLab job keeps one note, and prints the report if it may not", async () => {
  const page = readFileSync("docs/ci.md", "utf8");
  const { script } = parse(/# \.gitlab-ci\.yml, continued\n([^`]+)/.exec(page)[1])["gitops-lint-comment"];
  const bin = directoryWith({ "gitops-lint": `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n` });
  chmodSync(bin.path("gitops-lint"), 0o755);
  const { checkout, base } = change();
  const run = ({ url }, description) =>
    checkout.spawn("sh", ["-ec", script.join("\n").replaceAll("/tmp/", `${bin.directory}/`)], {
      PATH: `${bin.directory}:${process.env.PATH}`,
      GITLAB_CI: "true",
      GITOPS_LINT_TOKEN: "job-token",
      CI_API_V4_URL: url,
      CI_MERGE_REQUEST_DIFF_BASE_SHA: base,
      CI_MERGE_REQUEST_PROJECT_ID: "3",
      CI_MERGE_REQUEST_IID: "7",
      CI_MERGE_REQUEST_DESCRIPTION: description,
    });
  const resources = { "/user": { id: 1 } };
  const gitlab = await forge({ resources, comments: chatter("<!-- gitops-lint -->\nMine") });
  expect([run(gitlab, "").status, run(gitlab, ALLOW).status]).toEqual([0, 0]);
  expect(gitlab.comments().slice(130)).toMatchObject([{ body: expect.stringMatching(/acknowledged deletions/) }]);
  expect(run(await forge({ resources, readOnly: true }), "").stdout).toMatch(/403\n\n.*\n### gitops-lint: 1 error/);
});
