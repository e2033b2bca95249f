import { describe, expect, test } from "vitest";
import {
  annotated,
  bootstrap,
  claim,
  deployment,
  fluxKustomization,
  kustomization,
  namespace,
} from "../support/manifests.js";
import { findingsOf, lintFiles } from "../support/repository.js";
import { stoppedBy, walk } from "./walk.js";

// The recipes of docs/restructuring.md, merge by merge.
const SHOP = [deployment("shop/web"), claim("shop/data")];
const CHILD = { "clusters/prod/shop.yaml": fluxKustomization("shop", "./apps/shop"), "apps/shop/shop.yaml": SHOP };
const CLUSTER = { ...bootstrap(), ...CHILD };

describe("out of a root that holds workloads", () => {
  const start = { ...bootstrap(), "clusters/prod/shop.yaml": SHOP };
  const patch = JSON.stringify([{ op: "replace", path: "/spec/prune", value: false }]);
  const patches = [{ target: { kind: "Kustomization", name: "flux-system" }, patch }];
  const stopPruning = {
    "clusters/prod/flux-system/kustomization.yaml": kustomization(["gotk-sync.yaml"], { patches }),
  };

  test("in three merges deletes nothing", () => {
    expect(findingsOf(lintFiles(walk(start, [stopPruning, CHILD, bootstrap()])))).toEqual([]);
  });

  test("in one is stopped, with or without the guard", () => {
    expect(stoppedBy(start, CLUSTER)).toEqual(["change-deletes-data"]);
    expect(stoppedBy(start, { ...CLUSTER, ...stopPruning })).toEqual(["change-guard-too-late"]);
  });
});

describe("a Namespace out of an app", () => {
  const guarded = annotated(namespace("shop"), { "kustomize.toolkit.fluxcd.io/prune": "disabled" });
  const start = { ...CLUSTER, "apps/shop/namespace.yaml": namespace("shop") };
  const moved = (object) => ({
    "apps/shop/namespace.yaml": null,
    "namespaces/shop.yaml": object,
    "clusters/prod/namespaces.yaml": fluxKustomization("namespaces", "./namespaces"),
  });

  test("in two merges deletes nothing", () => {
    expect(findingsOf(lintFiles(walk(start, [{ "apps/shop/namespace.yaml": guarded }, moved(guarded)])))).toEqual([]);
  });

  test("in one is stopped, with or without the guard", () => {
    expect(stoppedBy(start, moved(namespace("shop")))).toEqual(["change-deletes-namespace"]);
    expect(stoppedBy(start, moved(guarded))).toEqual(["change-guard-too-late"]);
  });
});

describe("renaming a Kustomization", () => {
  const named = (name, spec = {}) => ({ "clusters/prod/shop.yaml": fluxKustomization(name, "./apps/shop", spec) });

  test("in two merges deletes nothing", () => {
    expect(findingsOf(lintFiles(walk(CLUSTER, [named("shop", { deletionPolicy: "Orphan" }), named("store")])))).toEqual(
      [],
    );
  });

  test("in one is stopped, with or without the guard", () => {
    expect(stoppedBy(CLUSTER, named("store"))).toEqual(["change-deletes-data"]);
    expect(stoppedBy(CLUSTER, named("store", { deletionPolicy: "Orphan" }))).toEqual(["change-guard-too-late"]);
  });
});

describe("moving the bootstrap directory", () => {
  const SYNC = "flux-system/gotk-sync.yaml";
  const copy = { ...bootstrap("clusters/eu"), "clusters/eu/shop.yaml": CLUSTER["clusters/prod/shop.yaml"] };
  const old = Object.keys(CLUSTER).filter((file) => file.startsWith("clusters/prod/"));
  const removal = Object.fromEntries(old.map((file) => [file, null]));

  test("in two merges deletes nothing", () => {
    const handOver = { ...copy, [`clusters/prod/${SYNC}`]: copy[`clusters/eu/${SYNC}`] };
    expect(findingsOf(lintFiles(walk(CLUSTER, [handOver, removal])))).toEqual([]);
  });

  test("in one is stopped: the live root is left with no path", () => {
    expect(stoppedBy(CLUSTER, { ...copy, ...removal })).toEqual(["missing-path"]);
  });

  test("in one that leaves a file behind is stopped: the live root prunes itself", () => {
    expect(stoppedBy(CLUSTER, { ...copy, ...removal, "clusters/prod/README.md": "Moved" })).toContain(
      "change-deletes-controller",
    );
  });

  test("retiring a cluster is no move", () => {
    const two = { ...CLUSTER, ...bootstrap("clusters/eu") };
    expect(stoppedBy(two, removal)).toEqual([]);
  });
});
