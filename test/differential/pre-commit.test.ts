import { execFileSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { expect, test } from "vitest";
import { directoryWith, repositoryWith } from "../support/checkout.js";
import { allowLinesIn, REMOVAL, SHOP } from "../support/shop.js";
import { TOOLS_PATH } from "./programs.js";

/** The project's files as they are now, in a repository that has no build and no dependencies. */
function publishedProject() {
  const project = repositoryWith();
  const files = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    encoding: "utf8",
  });
  for (const file of files.split("\0").filter(existsSync)) cpSync(file, project.path(file), { verbatimSymlinks: true });
  return { repo: project.directory, rev: project.commit() };
}

// One test for both hooks, since pre-commit takes long to build the package.
test("pre-commit blocks a commit that only deletes a file, until the deletion is acknowledged", () => {
  const source = publishedProject();
  const home = { PRE_COMMIT_HOME: directoryWith().directory, PATH: TOOLS_PATH };
  const blockedBy = (id) => {
    const checkout = repositoryWith({
      ...SHOP,
      ".pre-commit-config.yaml": { files: "^shop/", repos: [{ ...source, hooks: [{ id }] }] },
    });
    const install = checkout.spawn("pre-commit", ["install", "-t", "pre-commit", "-t", "commit-msg"], home);
    expect(install.status, "scripts/install-tools.sh installs pre-commit").toBe(0);
    const commit = (message, env = {}) => checkout.spawn("git", ["commit", "--message", message], { ...home, ...env });
    checkout.stage(REMOVAL);
    const { status, stderr } = commit("Retire");
    expect(stderr).toContain("change-deletes-namespace");
    expect(status).toBe(1);
    return { commit, lines: allowLinesIn(stderr) };
  };

  const staged = blockedBy("gitops-lint");
  const patterns = staged.lines.replaceAll("Allow-Delete: ", "").replaceAll("\n", ",");
  expect(staged.commit("Retire", { GITOPS_LINT_ALLOW_DELETE: patterns })).toMatchObject({ status: 0 });

  const message = blockedBy("gitops-lint-commit-msg");
  expect(message.commit("Retire\n\nAllow-Delete: Namespace/other")).toMatchObject({ status: 1 });
  expect(message.commit(`Retire\n\n${message.lines}`)).toMatchObject({ status: 0 });
});
