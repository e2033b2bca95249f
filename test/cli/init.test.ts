import { readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { directoryWith, repositoryWith } from "../support/checkout.js";
import { kustomization } from "../support/manifests.js";
import { below, FLEET, refusal } from "./fleet.js";

const WORKFLOW = ".github/workflows/gitops-lint.yml";

describe("init", () => {
  it("says what it found, and writes only a config that changes nothing", () => {
    const remote = kustomization(["https://example.com/base.yaml"]);
    const repository = repositoryWith({ ...FLEET, "apps/shop/kustomization.yaml": remote });
    const before = repository.report().findings;
    expect(repository.run(["init"]).stdout.split("\n").slice(0, 5)).toEqual([
      "Controllers: Flux (2 owners)",
      "Clusters:    clusters/prod",
      "Unknown:     remote-base (1 owner); gitops-lint graph shows where",
      "",
      "Wrote .gitops-lint.yaml.",
    ]);
    expect(repository.git("status", "--porcelain")).toBe("?? .gitops-lint.yaml");
    expect(repository.report().findings).toEqual(before);
  });

  it("writes examples that are valid once uncommented", () => {
    const directory = directoryWith(FLEET);
    directory.run(["init"]);
    const config = directory.read(".gitops-lint.yaml").replace(/^# (?=\w+:| )/gm, "");
    expect(Object.keys(parse(config))).toEqual([
      "rules",
      "ignore",
      "sources",
      "roots",
      "fetch",
      "protect",
      "dataKinds",
    ]);
    expect(directory.write({ ".gitops-lint.yaml": config }).run().stderr).toBe("");
  });

  it("puts the hook and the workflow at the top, pointing at the root", () => {
    const repository = repositoryWith(below("my fleet", FLEET));
    repository.run(["init", "my fleet", "--hook", "--action", "platform/gitops-lint@v1"]);
    expect(parse(repository.read(".pre-commit-config.yaml")).repos[0].hooks).toMatchObject([
      { entry: "gitops-lint --root 'my fleet' --fetch --staged --message-file", always_run: true },
    ]);
    const { steps } = parse(repository.read(WORKFLOW)).jobs["gitops-lint"];
    expect(steps.at(-1)).toEqual({ uses: "platform/gitops-lint@v1", with: { comment: true, path: "my fleet" } });
    expect(repository.read("my fleet/.gitops-lint.yaml")).toContain("# rules:");
  });

  it("overwrites nothing, and shows what to add instead", () => {
    const own = {
      ".gitops-lint.yml": "# mine\n",
      ".pre-commit-config.yaml": "repos: []\n",
      [WORKFLOW]: "name: mine\n",
    };
    const repository = repositoryWith({ ...FLEET, ...own });
    const { status, stdout } = repository.run(["init", "--hook", "--workflow"]);
    expect([status, repository.git("status", "--porcelain")]).toEqual([0, ""]);
    expect(stdout).toContain("- id: gitops-lint");
  });

  it("writes through no symlink", () => {
    const outside = directoryWith();
    const directory = directoryWith({ ".github": { symlink: outside.directory } });
    expect(refusal(directory.run(["init", "--workflow"]))).toMatch(/\.github is a symlink/);
    expect(readdirSync(outside.directory)).toEqual([]);
  });
});
