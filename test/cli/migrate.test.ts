import { chmodSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { repositoryWith } from "../support/checkout.js";
import { annotated, bootstrap, claim, deployment, fluxKustomization, manifest } from "../support/manifests.js";

const SHOP = {
  ...bootstrap(),
  "clusters/prod/apps.yaml": fluxKustomization("apps", "./apps"),
  "apps/web.yaml": deployment("shop/web"),
  "apps/claim.yaml": claim("shop/web"),
};
const RENAME = { "clusters/prod/apps.yaml": fluxKustomization("shop", "./apps") };
const branchesOf = (repository) =>
  repository.git("for-each-ref", "--format=%(refname:short)", "refs/heads").split("\n");
const treeOf = (repository, revision) => repository.git("rev-parse", `${revision}^{tree}`);

describe("migrate", () => {
  test("writes one commit a stage, each of which passes, and ends in the user's own tree", () => {
    const repository = repositoryWith(SHOP);
    repository.commit(RENAME);
    const { status, stages } = repository.report(["migrate", "--base", "HEAD~1", "--branch", "rename"]);
    expect({ status, branches: stages.map(({ branch }) => branch) }).toEqual({
      status: 0,
      branches: ["rename/1", "rename/2"],
    });
    expect(repository.git("rev-parse", "rename/2~2")).toBe(repository.git("rev-parse", "HEAD~1"));
    expect(treeOf(repository, "rename/2")).toBe(treeOf(repository, "HEAD"));
    for (const { branch } of stages) expect(repository.run(["--head", branch, "--base", `${branch}~1`]).status).toBe(0);
  });

  test("takes uncommitted work with its modes and links, and touches neither it nor the index", () => {
    const repository = repositoryWith(SHOP);
    repository.write({ ...RENAME, "run.sh": "true\n", link: { symlink: "run.sh" } });
    chmodSync(repository.path("run.sh"), 0o755);
    const state = () => [
      repository.git("--no-optional-locks", "status", "--porcelain"),
      readFileSync(repository.path(".git/index"), "hex"),
    ];
    const before = state();
    expect(repository.run(["migrate", "--branch", "rename"]).status).toBe(0);
    expect(state()).toEqual(before);
    expect(repository.git("diff", "--name-only", "HEAD", "rename/1")).toBe("clusters/prod/apps.yaml");
    repository.commit();
    expect(treeOf(repository, "rename/2")).toBe(treeOf(repository, "HEAD"));
  });

  test("leaves no branch if its report cannot be written", () => {
    const repository = repositoryWith(SHOP);
    repository.write(RENAME);
    const before = branchesOf(repository);
    expect(repository.run(["migrate", "--branch", "rename", "--output", "absent/report"]).status).toBe(2);
    expect(branchesOf(repository)).toEqual(before);
  });

  test("says so if the base has moved on", () => {
    const repository = repositoryWith(SHOP);
    repository.commit({ "apps/late.yaml": claim("shop/late") });
    repository.git("branch", "trunk");
    repository.git("reset", "--hard", "HEAD~1");
    repository.commit(RENAME);
    expect(repository.report(["migrate", "--base", "trunk"]).notes).toEqual([expect.stringContaining("Rebase")]);
    expect(repository.report(["migrate", "--base", "HEAD~1"]).notes).toEqual([]);
  });

  test("does not say that no guard is needed for what it could not check", () => {
    const remote = (ref) => ({ resources: [`https://git.example.com/vendor/cache//deploy?ref=${ref}`] });
    const repository = repositoryWith({ ...SHOP, "apps/cache/kustomization.yaml": remote("v1") });
    repository.write({ "apps/cache/kustomization.yaml": remote("v2") });
    expect(repository.run(["migrate"]).stdout).toMatch(
      /^What could be seen needs no guard\. Part of the change was not/,
    );
  });

  test("works in a root below the top of the repository", () => {
    const below = (files) =>
      Object.fromEntries(Object.entries(files).map(([file, content]) => [`fleet/${file}`, content]));
    const repository = repositoryWith({ ...below(SHOP), "notes.txt": "old\n" });
    repository.commit({ ...below(RENAME), "notes.txt": "new\n" });
    repository.run(["migrate", "--root", "fleet", "--base", "HEAD~1", "--branch", "rename"]);
    expect(repository.git("diff", "--name-only", "HEAD~1", "rename/1")).toBe("fleet/clusters/prod/apps.yaml");
    expect(treeOf(repository, "rename/2")).toBe(treeOf(repository, "HEAD"));
  });

  test("prints patches that git applies, one after the other", () => {
    const repository = repositoryWith({
      ...bootstrap(),
      "clusters/prod/shop/web.yaml": deployment("shop/web"),
      "clusters/prod/shop/README.md": "Shop\n",
    });
    const { stages } = repository.report(["migrate", "--rule", "flux-root-holds-workloads"]);
    expect(branchesOf(repository)).toEqual(["main"]);
    for (const { patch } of stages) repository.write({ ".git/stage.patch": patch }).git("apply", ".git/stage.patch");
    expect(repository.read("workloads/prod/shop/README.md")).toBe("Shop\n");
    expect(repository.report().findings).toEqual([]);
  });

  test("prints no secret of a file that it edits or moves", () => {
    const secret = manifest("v1", "Secret", "shop/token", { stringData: { token: "hunter2-hunter2" } });
    const repository = repositoryWith({ ...bootstrap(), "clusters/prod/shop.yaml": [deployment("shop/web"), secret] });
    for (const format of ["text", "json"]) {
      const { stdout } = repository.run(["migrate", "--rule", "flux-root-holds-workloads", "--format", format]);
      expect(stdout).toContain("workloads/prod/shop.yaml");
      expect(stdout).not.toContain("hunter2");
    }
  });

  test("exits 1 and writes nothing where there is no safe way", () => {
    const repository = repositoryWith(SHOP).write({ "apps/claim.yaml": claim("store/web") });
    const { status, stdout } = repository.run(["migrate", "--branch", "move"]);
    expect({ status, branches: branchesOf(repository) }).toEqual({ status: 1, branches: ["main"] });
    expect(stdout).toContain("copy its data");
  });

  test.each([
    ["rename/2", "rename", "The branch rename/2 exists already"],
    ["rename", "rename", "The branch rename exists already"],
    ["other", "a..b", "no valid name"],
  ])("beside the branch %s, refuses the name %s", (existing, name, complaint) => {
    const repository = repositoryWith(SHOP).write(RENAME);
    repository.git("branch", existing);
    expect(repository.run(["migrate", "--branch", name])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(complaint),
    });
    expect(branchesOf(repository)).toEqual(["main", existing]);
  });
});

describe("a plan that rests on a guard", () => {
  const notesAfter = (guard, commitsSince, change) => {
    const repository = repositoryWith(SHOP);
    const commit = repository.commit(guard);
    for (let count = 0; count < commitsSince; count++) repository.commit({ "notes.txt": `${count}\n` });
    return repository.write(change).run(["plan"]).stdout.replaceAll(commit.slice(0, 12), "GUARD");
  };
  const PRUNE_OFF = { "clusters/prod/apps.yaml": fluxKustomization("apps", "./apps", { prune: false }) };

  test("names the recent commit that brought it, and how to see that it is live", () => {
    const guarded = {
      "apps/claim.yaml": annotated(claim("shop/web"), { "kustomize.toolkit.fluxcd.io/prune": "disabled" }),
    };
    const text = notesAfter(guarded, 2, { "apps/claim.yaml": null });
    expect(text).toContain("the guard that commit GUARD put on PersistentVolumeClaim/shop/web");
    expect(text).toContain("kubectl wait persistentvolumeclaim/web --namespace shop");
    expect(notesAfter(PRUNE_OFF, 0, RENAME)).toContain(
      "the guard that commit GUARD put on Kustomization/flux-system/apps",
    );
  });

  test("says nothing of an old one", () => {
    expect(notesAfter(PRUNE_OFF, 5, RENAME)).not.toContain("GUARD");
  });
});
