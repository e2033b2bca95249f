import { chmodSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { CLI, directoryWith, repositoryWith } from "../support/checkout.js";
import { claim, kustomization } from "../support/manifests.js";
import { BROKEN_OWNER, below, CLAIM, CLAIM_DELETED, DROP_CLAIM, FLEET, found, planned, refusal } from "./fleet.js";

/** A branch `topic` that drops the claim, while `main` has gone on to add another. */
function diverged() {
  const repository = repositoryWith(FLEET);
  repository.commit({ "clusters/prod/later.yaml": claim("shop/later") });
  repository.git("switch", "--quiet", "--create", "topic", "HEAD~1");
  repository.commit(DROP_CLAIM);
  return repository;
}

describe("--base and --head", () => {
  it("compare with the merge base, not the tip", () => {
    expect(planned(diverged(), ["--base", "main"])).toEqual(CLAIM_DELETED);
  });

  it("read the head from git, whatever is checked out, and change nothing", () => {
    const repository = diverged();
    repository.git("switch", "--quiet", "main");
    repository.write({ apps: null });
    const status = repository.git("status", "--porcelain");
    expect(planned(repository, ["--base", "main", "--head", "topic"])).toEqual(CLAIM_DELETED);
    expect(repository.git("status", "--porcelain")).toBe(status);
  });

  it("work in a bare repository", () => {
    const bare = directoryWith();
    bare.git("clone", "--quiet", "--bare", diverged().directory, ".");
    expect(planned(bare, ["--base", "main", "--head", "topic"])).toEqual(CLAIM_DELETED);
    expect(refusal(bare.run())).toMatch(/is a bare repository: name a revision with --head/);
  });

  it("count what the base already had, and list it under --all", () => {
    const repository = repositoryWith({ ...FLEET, ...BROKEN_OWNER });
    expect(repository.report(["--base", "HEAD"])).toMatchObject({ status: 0, findings: [] });
    expect(found(repository.report(["--base", "HEAD", "--all"]))).toEqual(["missing-path clusters/prod/jobs.yaml"]);
  });

  it("look past a base that does not build", () => {
    const repository = repositoryWith(FLEET);
    repository.commit({ "apps/shop/data.yaml": null });
    repository.commit(DROP_CLAIM);
    expect(planned(repository, ["--base", "HEAD~1"])).toEqual(CLAIM_DELETED);
  });

  it("say what to do about a revision that is not there", () => {
    const repository = repositoryWith(FLEET);
    repository.git("update-ref", "refs/remotes/origin/release", "HEAD");
    expect(refusal(repository.run(["--head", "nope"]))).toMatch(/"nope" of --head .* run git fetch/);
    expect(refusal(repository.run(["--base", "release"]))).toMatch(/did you mean origin\/release\?/);
    expect(refusal(repository.run(["--base", ""]))).toMatch(/"" of --base/);
    expect(refusal(repository.run(["--base=--output=x"]))).toMatch(/"--output=x" of --base/);
    expect(refusal(repository.run(["--staged", "--head", "HEAD"]))).toMatch(/give only one/);
    expect(refusal(directoryWith().run(["--base", "main"]))).toMatch(/^--base needs a git repository/);
  });

  it("say how to deepen a shallow clone", () => {
    const clone = directoryWith();
    clone.git("clone", "--quiet", "--depth=1", "--no-single-branch", `file://${diverged().directory}`, ".");
    for (const args of [
      ["--base", "HEAD~1"],
      ["--base", "origin/main"],
      ["plan", "--head", "HEAD"],
    ]) {
      expect(refusal(clone.run(args))).toContain("git fetch --unshallow");
    }
  });

  it("refuse unrelated histories", () => {
    const repository = repositoryWith(FLEET);
    repository.git("checkout", "--quiet", "--orphan", "other");
    repository.commit();
    expect(refusal(repository.run(["--base", "main"]))).toMatch(/no commit in common/);
  });
});

describe("plan", () => {
  it("compares the working tree with HEAD, and a named head with its parent", () => {
    const repository = repositoryWith(FLEET);
    expect(planned(repository, ["plan"])).toEqual([]);
    expect(planned(repository.write(DROP_CLAIM), ["plan"])).toEqual(CLAIM_DELETED);
    expect(planned(repository, ["plan", "--head", repository.commit()])).toEqual(CLAIM_DELETED);
    expect(planned(repository, ["plan", "--head", "HEAD~1"])).toEqual([]);
  });
});

describe("--staged", () => {
  it("sees the index and not the working tree", () => {
    const repository = repositoryWith(FLEET).stage(DROP_CLAIM).write(FLEET);
    expect(planned(repository, ["--staged"])).toEqual(CLAIM_DELETED);
    expect(planned(repository.at("apps/shop"), ["--staged"])).toEqual(CLAIM_DELETED);
  });

  it("takes all of a first commit for new", () => {
    const report = repositoryWith()
      .stage({ ...FLEET, ...BROKEN_OWNER })
      .report(["--staged"]);
    expect([found(report), report.plan]).toEqual([["missing-path clusters/prod/jobs.yaml"], []]);
  });

  it("is a full check when nothing is staged", () => {
    const report = repositoryWith({ ...FLEET, ...BROKEN_OWNER }).report(["--staged"]);
    expect([report.status, report.plan]).toEqual([1, undefined]);
  });

  it("counts in a merge only what is new against both parents", () => {
    const repository = diverged();
    repository.commit(BROKEN_OWNER);
    repository.git("switch", "--quiet", "main");
    repository.git("merge", "--no-commit", "topic");
    expect(repository.report(["--staged"])).toMatchObject({ status: 0, findings: [] });
    repository.stage({ "apps/shop/kustomization.yaml": kustomization([]) });
    expect(planned(repository, ["--staged"])).toEqual(["delete certain Deployment/shop/web"]);
  });

  it("names a conflict that is not resolved", () => {
    const repository = diverged();
    repository.git("switch", "--quiet", "main");
    repository.commit({ "apps/shop/kustomization.yaml": kustomization(["data.yaml"]) });
    repository.spawn("git", ["merge", "topic"]);
    expect(refusal(repository.run(["--staged"]))).toMatch(/^apps\/shop\/kustomization.yaml has a merge conflict/);
  });

  function withHook(repository, name, command) {
    const hooks = directoryWith({
      [name]: `#!/bin/sh\ncd apps && exec "${process.execPath}" "${CLI}" .. ${command}\n`,
    });
    chmodSync(hooks.path(name), 0o755);
    return (...args) => repository.spawn("git", ["-c", `core.hooksPath=${hooks.directory}`, "commit", ...args]);
  }

  it.each([
    ["a repository", (repository) => repository],
    [
      "a linked worktree",
      (repository) => {
        const linked = directoryWith();
        repository.git("worktree", "add", "--quiet", "--detach", linked.directory);
        return linked;
      },
    ],
    [
      "a submodule",
      (repository) => {
        const outer = repositoryWith({ README: "" });
        outer.git("-c", "protocol.file.allow=always", "submodule", "add", repository.directory, "fleet");
        return outer.at("fleet");
      },
    ],
  ])("stops git commit --all from a hook in %s", (_, checkOut) => {
    const repository = checkOut(repositoryWith(FLEET)).write(DROP_CLAIM);
    const { status, stderr } = withHook(repository, "pre-commit", "--staged")("--all", "--message", "Drop");
    expect([status, stderr]).toEqual([1, expect.stringContaining("change-deletes-data")]);
  });

  it("does not take another repository's index for its own", () => {
    const other = repositoryWith({ README: "" });
    const env = { GIT_DIR: other.path(".git"), GIT_INDEX_FILE: other.path(".git/index") };
    expect(planned(repositoryWith(FLEET).stage(DROP_CLAIM), ["--staged"], env)).toEqual(CLAIM_DELETED);
  });
});

describe("acknowledging", () => {
  const line = `Allow-Delete: ${CLAIM}`;

  it("takes patterns from flags and the environment", () => {
    const repository = repositoryWith(FLEET).write(DROP_CLAIM);
    expect(repository.run(["plan"]).status).toBe(1);
    expect(repository.run(["plan", "--allow-delete", CLAIM, "--allow-delete", "Job/x"]).status).toBe(0);
    expect(repository.run(["plan"], { GITOPS_LINT_ALLOW_DELETE: `Job/x, ${CLAIM},` }).status).toBe(0);
    expect(refusal(repository.run(["plan", "--allow-delete", "data"]))).toMatch(/^"data" is not a pattern/);
  });

  it("reads every commit between the base and the head, and none before", () => {
    const repository = repositoryWith(FLEET);
    repository.commit({}, `Squashed\n\n* Drop\n\n  ${line}\n\n* More`);
    repository.commit(DROP_CLAIM, "Drop\n\nAllow-Delete: the claim");
    expect(repository.run(["--base", "HEAD~2"]).status).toBe(0);
    const { status, stdout } = repository.run(["--base", "HEAD~1"]);
    expect([status, stdout]).toEqual([1, expect.stringContaining('"Allow-Delete: the claim" was ignored')]);
  });

  it.each([
    [`Drop\r\n\r\n${line}\r\n`, 0],
    [line.replace(/: (.*)/, ": `$1`"), 0],
    [`Drop\n\n# ${line}\n`, 1],
    [`Drop\n# ------------------------ >8 ------------------------\n ${line}\n`, 1],
  ])("reads the message %j", (message, status) => {
    const repository = repositoryWith(FLEET).stage(DROP_CLAIM).write({ ".git/MESSAGE": message });
    expect(repository.run(["--staged", "--message-file", ".git/MESSAGE"]).status).toBe(status);
  });
});

describe("DIR", () => {
  it("narrows the findings of a repository that it is a part of", () => {
    const repository = repositoryWith({ ...FLEET, ...BROKEN_OWNER });
    expect(found(repository.report(["clusters/prod"]))).toEqual(["missing-path clusters/prod/jobs.yaml"]);
    expect(found(repository.at("clusters").report())).toEqual(["missing-path clusters/prod/jobs.yaml"]);
    expect(repository.report(["apps"])).toMatchObject({ status: 0, findings: [], coverage: { owners: 3 } });
  });

  it("is the root if its owners' paths resolve from it", () => {
    const repository = repositoryWith(below("vendor/fleet", { ...FLEET, ...BROKEN_OWNER }));
    expect(found(repository.report(["vendor/fleet"]))).toEqual(["missing-path clusters/prod/jobs.yaml"]);
    repository.write(below("vendor/fleet", DROP_CLAIM));
    expect(planned(repository, ["plan", "vendor/fleet"])).toEqual(CLAIM_DELETED);
  });

  it("is the root if they resolve from nowhere, unless the repository deploys it", () => {
    const repository = repositoryWith({ ...FLEET, "example/jobs.yaml": BROKEN_OWNER["clusters/prod/jobs.yaml"] });
    expect(repository.report(["example"]).coverage).toMatchObject({ files: 1, owners: 1 });
    repository.git("mv", "example", "clusters/prod/more");
    expect(found(repository.report(["clusters/prod/more"]))).toEqual(["missing-path clusters/prod/more/jobs.yaml"]);
  });

  it("is no root if its paths fit any root and it builds on files around it", () => {
    const helmfile = "releases: [{ name: web, chart: charts/web, values: [../values/web.yaml] }]";
    const repository = repositoryWith({ "releases/helmfile.yaml": helmfile, "values/web.yaml": "replicas: 2" });
    expect(repository.report(["releases"]).coverage.files).toBe(2);
    repository.write({ "releases/helmfile.yaml": helmfile.replace("../values/web.yaml", "") });
    expect(repository.report(["releases"]).coverage.files).toBe(1);
  });

  it("does not borrow a missing path from the example beside it", () => {
    const repository = repositoryWith({ ...below("good", FLEET), "bad/apps.yaml": FLEET["clusters/prod/apps.yaml"] });
    expect(repository.report(["bad"]).coverage.files).toBe(1);
  });

  it("is read from disk if git ignores it, or if there is no repository", () => {
    const files = below("out", { ...FLEET, ...BROKEN_OWNER });
    for (const checkout of [repositoryWith({ ".gitignore": "out" }).write(files), directoryWith(files)]) {
      expect(found(checkout.report(["out"]))).toEqual(["missing-path clusters/prod/jobs.yaml"]);
    }
  });

  it("yields to --root", () => {
    const directory = directoryWith(below("fleet", { ...FLEET, ...BROKEN_OWNER, "../other/a": "" }));
    for (const args of [[], ["."], ["fleet/clusters"]]) {
      expect(found(directory.report([...args, "--root", "fleet"]))).toEqual(["missing-path clusters/prod/jobs.yaml"]);
    }
    expect(refusal(directory.run(["other", "--root", "fleet"]))).toBe("other is not inside the root, fleet.");
  });

  it("is read from disk, with a note, where git cannot be run", () => {
    const repository = repositoryWith(FLEET);
    expect(repository.run([], { PATH: "" })).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("as they lie on disk"),
    });
    expect(refusal(repository.run(["--staged"], { PATH: "" }))).toMatch(
      /^--staged needs a git repository, but git failed/,
    );
  });
});
