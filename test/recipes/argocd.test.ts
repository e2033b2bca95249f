import { describe, expect, test } from "vitest";
import { annotated, application, claim, deployment, manifest, namespace } from "../support/manifests.js";
import { REMOTE } from "../support/repository.js";
import { stoppedBy, walk } from "./walk.js";

// The recipes of docs/restructuring.md, merge by merge.
const SHOP = [deployment("shop/web"), claim("shop/data")];
const ROOT = {
  "root.yaml": application("root", "argo"),
  "argo/other.yaml": application("other", "other"),
  "other/api.yaml": deployment("api"),
};
const child = (name, finalizer = true) => ({ "argo/shop.yaml": application(name, "apps/shop", { finalizer }) });
const CLUSTER = { ...ROOT, ...child("shop"), "apps/shop/shop.yaml": SHOP };
const guarded = (object) => annotated(object, { "argocd.argoproj.io/sync-options": "Prune=false,Delete=false" });

describe("renaming an Application", () => {
  test("in two merges deletes nothing", () => {
    walk(CLUSTER, [child("shop", false), child("store")]);
  });

  test("in one is stopped, with or without the finalizer", () => {
    expect(stoppedBy(CLUSTER, child("store"))).toEqual(["change-deletes-data"]);
    expect(stoppedBy(CLUSTER, child("store", false))).toEqual(["change-guard-too-late"]);
  });
});

describe("objects from one Application to another", () => {
  const start = { ...CLUSTER, "apps/shop/namespace.yaml": namespace("shop") };
  const moved = (object) => ({ "apps/shop/namespace.yaml": null, "other/namespace.yaml": object });

  test("in two merges deletes nothing", () => {
    walk(start, [{ "apps/shop/namespace.yaml": guarded(namespace("shop")) }, moved(guarded(namespace("shop")))]);
  });

  test("in one is stopped, with or without the guard", () => {
    expect(stoppedBy(start, moved(namespace("shop")))).toContain("change-deletes-namespace");
    expect(stoppedBy(start, moved(guarded(namespace("shop"))))).toEqual(["change-guard-too-late"]);
  });
});

describe("renaming a directory under an ApplicationSet", () => {
  const set = (syncPolicy = undefined) => ({
    "argo/set.yaml": manifest("argoproj.io/v1alpha1", "ApplicationSet", "argocd/apps", {
      spec: {
        syncPolicy,
        generators: [{ git: { repoURL: REMOTE, revision: "main", directories: [{ path: "apps/*" }] } }],
        template: { metadata: { name: "{{path.basename}}" }, spec: application("any", "{{path}}").spec },
      },
    }),
  });
  const start = { ...ROOT, ...set(), "apps/shop/shop.yaml": SHOP };
  const preserving = set({ preserveResourcesOnDeletion: true });
  const rename = { "apps/shop/shop.yaml": null, "apps/store/shop.yaml": SHOP };

  test("in three merges deletes nothing", () => {
    walk(start, [preserving, rename, set()]);
  });

  test("in one is stopped, with or without preservation", () => {
    expect(stoppedBy(start, rename)).toEqual(["change-deletes-data"]);
    expect(stoppedBy(start, { ...rename, ...preserving })).toEqual(["change-guard-too-late"]);
  });
});
