import { describe, expect, it } from "vitest";
import { directoryWith, repositoryWith } from "../support/checkout.js";
import { claim, configMap, deployment, kustomization, manifest } from "../support/manifests.js";
import { CLAIM, CLAIM_DELETED, FLEET, planned, refusal } from "./fleet.js";

const WEB_DELETED = "delete certain Deployment/shop/web";

describe("impact", () => {
  it.each([
    ["apps/shop/data.yaml", CLAIM_DELETED],
    [CLAIM, CLAIM_DELETED],
    ["PersistentVolumeClaim/data", CLAIM_DELETED],
    ["./apps/shop/", [WEB_DELETED, ...CLAIM_DELETED]],
    ["apps/shop/kustomization.yaml", [WEB_DELETED, ...CLAIM_DELETED]],
  ])("removes %s together with its entry", (target, entries) => {
    expect(planned(directoryWith(FLEET), ["impact", target])).toEqual(entries);
  });

  it("follows the cascade, exits as a plan does, and touches nothing", () => {
    const repository = repositoryWith(FLEET);
    const { status, plan } = repository.report(["impact", "Kustomization/flux-system/apps"]);
    expect(status).toBe(1);
    expect(plan).toContainEqual(
      expect.objectContaining({
        object: expect.objectContaining({ name: "data" }),
        cause: ["Kustomization/flux-system/apps"],
      }),
    );
    expect(repository.git("status", "--porcelain")).toBe("");
  });

  it("takes a path from the current directory", () => {
    expect(planned(repositoryWith(FLEET).at("apps/shop"), ["impact", "data.yaml"])).toEqual(CLAIM_DELETED);
  });

  it.each([
    ["a document", [claim("shop/data"), configMap("shop/a")]],
    ["a later document", [configMap("shop/a"), claim("shop/data"), configMap("shop/b")]],
    ["an item of a List", { apiVersion: "v1", kind: "List", items: [configMap("shop/a"), claim("shop/data")] }],
  ])("removes %s and leaves its neighbours", (_, file) => {
    expect(planned(directoryWith({ ...FLEET, "apps/shop/data.yaml": file }), ["impact", CLAIM])).toEqual(CLAIM_DELETED);
  });

  it("removes the patches that would lose their target", () => {
    const patches = [
      { path: "patch.yaml" },
      { patch: JSON.stringify(deployment("shop/web", { spec: { paused: true } })) },
    ];
    const directory = directoryWith({
      ...FLEET,
      "apps/kustomization.yaml": kustomization(["namespace.yaml", "shop"], { patches }),
      "apps/patch.yaml": deployment("shop/web", { spec: { replicas: 2 } }),
    });
    expect(planned(directory, ["impact", "apps/shop/web.yaml"])).toEqual([WEB_DELETED]);
    expect(directory.run(["impact", "apps/shop/web.yaml"]).stdout).toContain("what refers to it in");
  });

  it("refuses what it cannot remove", () => {
    const template = {
      metadata: { name: "{{name}}" },
      spec: { source: { repoURL: "https://example.com/x", path: "x" } },
    };
    const spec = { generators: [{ list: { elements: [{ name: "one" }] } }], template };
    const set = manifest("argoproj.io/v1alpha1", "ApplicationSet", "argocd/all", { spec });
    const directory = directoryWith({ ...FLEET, "set.yaml": set });
    expect(refusal(directory.run(["impact", "Deployment/shop/wbe"]))).toMatch(/did you mean Deployment\/shop\/web\?$/);
    expect(refusal(directory.run(["impact", "nothing"]))).toMatch(/^nothing is no file, directory or deployed object/);
    expect(refusal(directory.run(["impact", ".."]))).toMatch(/^\.\. lies outside the root/);
    expect(refusal(directory.run(["impact", "Application/one"]))).toMatch(/is generated from set.yaml/);
  });
});
