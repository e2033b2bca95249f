import { cpSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect, it } from "vitest";
import { BROKEN_OWNER, FLEET } from "../cli/fleet.js";
import { Checkout, directoryWith, repositoryWith } from "../support/checkout.js";

const NEEDED = /^(dist\/|rules\/[^/]+\/README\.md$|docs\/config\.schema\.json$|package\.json$|README\.md$|LICENSE$)/;

function npm(checkout, ...args) {
  const { status, stdout, stderr } = checkout.spawn("npm", [...args, "--no-audit", "--no-fund"]);
  expect(status, stderr).toBe(0);
  return stdout.trim();
}

/** The project as a fresh clone would have it: no dependencies, nothing built. */
function freshClone() {
  const clone = repositoryWith();
  const files = new Checkout(resolve(".")).git("ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const file of files.split("\0").filter(Boolean)) cpSync(file, clone.path(file), { verbatimSymlinks: true });
  clone.commit();
  return clone;
}

function expectGlobalInstallToWork(source) {
  const prefix = directoryWith();
  npm(prefix, "install", "--global", "--install-links", "--prefix", prefix.directory, source);
  const program = prefix.path("bin/gitops-lint");
  const user = directoryWith({ ...FLEET, ...BROKEN_OWNER });
  expect(user.spawn(program, ["check"])).toMatchObject({ status: 1, stdout: expect.stringContaining("missing-path") });
  expect(user.spawn(program, ["explain", "missing-path"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Not flagged"),
  });
  cpSync("examples/plugin", user.path("plugin"), { recursive: true });
  expect(user.spawn(program, ["plugin", "--plugins"]).stdout).toContain("Namespace/search has no");
}

describe("the package", () => {
  it("installs from a git URL", () => {
    expectGlobalInstallToWork(`git+file://${freshClone().directory}`);
  });

  it("installs from its tarball, with types and a rule tester that work, and nothing more", () => {
    const clone = freshClone();
    const tarball = clone.path(npm(clone, "pack"));
    const files = clone
      .spawn("tar", ["-tzf", tarball])
      .stdout.trim()
      .replaceAll(/^package\//gm, "")
      .split("\n");
    expect(files.filter((file) => !NEEDED.test(file))).toEqual([]);
    expect(clone.read("dist/THIRD_PARTY_NOTICES.txt")).toMatch(/^js-yaml \S+ \(MIT\)$/m);
    expectGlobalInstallToWork(tarball);

    const project = directoryWith({
      "package.json": '{ "type": "module" }',
      "use.ts":
        'import { plan } from "gitops-lint";\nexport const owner: string | undefined = (await plan()).plan[0]?.owner;',
    });
    cpSync("examples/plugin", project.directory, { recursive: true });
    npm(project, "install", tarball);
    expect(project.spawn(process.execPath, ["--test", "lint/namespace-without-team.test.mjs"]).status).toBe(0);
    const strictly = ["--strict", "--noEmit", "--module", "nodenext", "--allowJs", "--checkJs"];
    const types = project.spawn(resolve("node_modules/.bin/tsc"), [
      ...strictly,
      "use.ts",
      "lint/namespace-without-team.mjs",
    ]);
    expect(types).toMatchObject({ status: 0, stdout: "" });
  });

  it("has a lockfile that names no registry", () => {
    expect(readFileSync("package-lock.json", "utf8")).not.toContain('"resolved"');
  });
});
