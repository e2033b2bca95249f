import { chmodSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { runAction, shallowCheckout } from "../ci/runner.js";
import { CLI, directoryWith, repositoryWith } from "../support/checkout.js";
import { annotated, bootstrap, claim, fluxKustomization, namespace } from "../support/manifests.js";
import { BROKEN_OWNER, CLAIM, CLAIM_DELETED, DROP_CLAIM, FLEET, found, planned, refusal } from "./fleet.js";

const GUARD = { "kustomize.toolkit.fluxcd.io/prune": "disabled" };
const pushOf = (before) => ({ before, forced: true, ref: "refs/heads/main", repository: { default_branch: "main" } });

describe("a forced push that drops a commit", () => {
  function reset() {
    const repository = repositoryWith(FLEET);
    const before = repository.commit({ "clusters/prod/wiki.yaml": [namespace("wiki"), claim("wiki/pages")] });
    repository.git("reset", "--quiet", "--hard", "HEAD~1");
    return { repository, before };
  }
  const DELETED = ["delete certain Namespace/wiki", "delete certain PersistentVolumeClaim/wiki/pages"];

  it("deletes what that commit added", () => {
    const { repository, before } = reset();
    const github = { GITHUB_EVENT_PATH: directoryWith({ event: JSON.stringify(pushOf(before)) }).path("event") };
    const gitlab = { GITLAB_CI: "true", CI_COMMIT_BEFORE_SHA: before };
    for (const env of [github, gitlab]) expect(planned(repository, ["plan", "--base", "auto"], env)).toEqual(DELETED);
  });

  it("is named by a plain --base that is ahead of the head", () => {
    const { repository, before } = reset();
    expect(repository.report(["plan", "--base", before]).notes).toEqual([expect.stringContaining("is ahead of")]);
    expect(repository.report(["plan", "--base", "HEAD"]).notes).toEqual([]);
    expect(repository.run(["--base", before, "--format", "compact"]).stderr).toContain("is ahead of");
  });

  it("fails the Action, which fetches the commit", () => {
    const { repository, before } = reset();
    const checkout = shallowCheckout(repository, repository.git("rev-parse", "HEAD"));
    const { status, stdout } = runAction(checkout, "push", pushOf(before));
    expect([status, stdout]).toEqual([1, expect.stringContaining("title=change-deletes-namespace")]);
  });
});

describe("a partial clone that lacks the base's copy of a changed file", () => {
  function partialClone(filter = "blob:none") {
    const origin = repositoryWith(FLEET);
    const before = origin.git("rev-parse", "HEAD");
    origin.commit(DROP_CLAIM);
    origin.git("config", "uploadpack.allowFilter", "true");
    const clone = directoryWith();
    clone.git("clone", "--quiet", `--filter=${filter}`, `file://${origin.directory}`, ".");
    return { clone, before };
  }

  it("is refused, with a command that mends it", () => {
    const { clone } = partialClone();
    const [problem, command] = refusal(clone.run(["--base", "HEAD~1"])).split("run: git ");
    expect(problem).toContain("lacks a copy of apps/shop/data.yaml and apps/shop/kustomization.yaml");
    clone.git(...command.split(" "));
    expect(planned(clone, ["--base", "HEAD~1"])).toEqual(CLAIM_DELETED);
  });

  it("is refused with a remedy if it lacks the base's directories too", () => {
    expect(refusal(partialClone("tree:0").clone.run(["--base", "HEAD~1"]))).toContain("without --filter");
  });

  it("is completed by the Action", () => {
    const { clone, before } = partialClone();
    const { status, stdout } = runAction(clone, "push", pushOf(before));
    expect([status, stdout]).toEqual([1, expect.stringContaining("title=change-deletes-data")]);
  });
});

describe("a guard under --staged", () => {
  const push = (repository, branch) => repository.git("update-ref", `refs/remotes/origin/${branch}`, "HEAD");

  /** The guard is committed, and the removal staged. `pushed` names the branch that has the commit before the guard. */
  function guarded(pushed, files = {}) {
    const repository = repositoryWith({ ...FLEET, ...files });
    if (pushed) push(repository, pushed);
    repository.commit({ "apps/shop/data.yaml": annotated(claim("shop/data"), GUARD) });
    return repository.stage(DROP_CLAIM);
  }

  it("counts only once the deployed branch has it", () => {
    const repository = guarded("main");
    repository.git("switch", "--quiet", "--create", "topic");
    push(repository, "topic");
    expect(repository.report(["--staged"])).toMatchObject({
      status: 1,
      findings: [{ rule: "change-guard-too-late" }],
      notes: [expect.stringContaining("origin/main")],
    });
    expect(repository.run(["--staged", "--allow-delete", CLAIM]).status).toBe(0);
    push(repository, "main");
    expect(planned(repository, ["--staged"])).toEqual([`orphan certain ${CLAIM}`]);
  });

  it("is looked for on the branch that the manifests follow", () => {
    const text = JSON.stringify(bootstrap()).replace('"branch":"main"', '"branch":"live"');
    const repository = guarded("live", JSON.parse(text));
    push(repository, "main");
    expect(planned(repository, ["--staged"])).toEqual(CLAIM_DELETED);
  });

  it("counts if the clone tracks no deployed branch", () => {
    expect(planned(guarded(), ["--staged"])).toEqual([`orphan certain ${CLAIM}`]);
  });

  it("may be the owner's, and then the whole cascade is planned", () => {
    const owner = (prune) => ({ "clusters/prod/wiki.yaml": fluxKustomization("wiki", "./wiki", { prune }) });
    const repository = repositoryWith({
      ...FLEET,
      ...owner(true),
      "wiki/all.yaml": [namespace("wiki"), claim("wiki/a")],
    });
    push(repository, "main");
    repository.commit(owner(false));
    expect(planned(repository.stage({ "clusters/prod/wiki.yaml": null }), ["--staged"])).toEqual([
      "delete certain Kustomization/flux-system/wiki",
      "delete certain Namespace/wiki",
      "delete certain PersistentVolumeClaim/wiki/a",
    ]);
  });

  it("does not bring back what an earlier commit deleted", () => {
    const repository = repositoryWith({ ...FLEET, "clusters/prod/old.yaml": claim("shop/old") });
    push(repository, "main");
    repository.commit({ "clusters/prod/old.yaml": null });
    const staged = repository.stage({
      "apps/kustomization.yaml": { resources: ["shop"] },
      "apps/namespace.yaml": null,
    });
    expect(planned(staged, ["--staged"])).toEqual(["orphan certain Namespace/shop"]);
  });
});

describe("a commit-msg hook", () => {
  function hooked(repository, argument) {
    const hook = `#!/bin/sh\nexec "${process.execPath}" "${CLI}" --staged --message-file ${argument}\n`;
    chmodSync(repository.write({ ".git/hooks/commit-msg": hook }).path(".git/hooks/commit-msg"), 0o755);
    return (...args) => repository.spawn("git", args).status;
  }

  it("lets a message be amended in spite of old findings", () => {
    const repository = repositoryWith({ ...FLEET, ...BROKEN_OWNER });
    expect(found(repository.report())).toHaveLength(1);
    expect(hooked(repository, '"$1"')("commit", "--amend", "--message", `Start\n\nAllow-Delete: ${CLAIM}`)).toBe(0);
  });

  it("finds the message when pre-commit's files filter has dropped its name", () => {
    const git = hooked(repositoryWith(FLEET).stage(DROP_CLAIM), "");
    expect(git("commit", "--message", "Drop")).toBe(1);
    expect(git("commit", "--message", `Drop\n\nAllow-Delete: ${CLAIM}`)).toBe(0);
  });

  it("has pre-commit show its warnings", () => {
    const repository = repositoryWith(FLEET);
    repository.run(["init", "--hook"]);
    const { hooks } = parse(repository.read(".pre-commit-config.yaml")).repos[0];
    const all = [...hooks, ...parse(readFileSync(".pre-commit-hooks.yaml", "utf8"))];
    expect(all.map(({ verbose }) => verbose)).toEqual([true, true, true]);
  });
});
