import { chmodSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { CLI, directoryWith, repositoryWith } from "../support/checkout.js";
import { allowLinesIn, REMOVAL, SHOP } from "../support/shop.js";

const PAGE = readFileSync("docs/ci.md", "utf8");

/** An environment with the built CLI on the `PATH`. */
function installed() {
  const bin = directoryWith({ "gitops-lint": `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n` });
  chmodSync(bin.path("gitops-lint"), 0o755);
  return { PATH: `${bin.directory}:${process.env.PATH}` };
}

test("the documented GitLab job fails a merge request and leaves a Code Quality report", () => {
  const { script, artifacts } = parse(/# \.gitlab-ci\.yml\n([^`]+)/.exec(PAGE)[1])["gitops-lint"];
  const checkout = repositoryWith(SHOP);
  const gitlab = { GITLAB_CI: "true", CI_MERGE_REQUEST_DIFF_BASE_SHA: checkout.git("rev-parse", "HEAD") };
  checkout.commit(REMOVAL);
  const { status, stdout } = checkout.spawn(
    "sh",
    ["-ec", script.join("\n").replaceAll("/tmp/", `${directoryWith().directory}/`)],
    { ...installed(), ...gitlab },
  );
  expect(stdout).toContain("delete Namespace/shop");
  expect(status).toBe(1);
  expect(JSON.parse(checkout.read(artifacts.reports.codequality))[0].check_name).toBe("change-deletes-namespace");
});

test("the documented git hook blocks a commit until its message acknowledges the deletion", () => {
  const [checkout, env] = [repositoryWith(SHOP).stage(REMOVAL), installed()];
  checkout.spawn("sh", ["-ec", /^\| git alone \| `(.*)` \|$/m.exec(PAGE)[1]]);
  const commit = (message) => checkout.spawn("git", ["commit", "--message", message], env);
  const blocked = commit("Retire");
  expect(blocked).toMatchObject({ status: 1, stderr: expect.stringContaining("change-deletes-namespace") });
  expect(commit(`Retire\n\n${allowLinesIn(blocked.stderr)}`).status).toBe(0);
});
