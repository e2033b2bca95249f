import { expect, test } from "vitest";
import { formatReport } from "../../src/report/index.js";
import { entry, finding, result } from "./results.js";

const view = (plan, fields = {}) => formatReport(result({ plan, ...fields }), "text", { view: "plan" });
const inShop = { cause: ["Namespace/shop"], route: "namespace" };
const clusters = (amount) => ({ coverage: { ...result().coverage, clusters: amount } });

test("a harmless change prints one line", () => {
  expect(view([]).split("\n")).toEqual([expect.stringContaining("nothing is deleted"), ""]);
});

test("draws causes worst first, marks data and folds long lists", () => {
  const db = "Kustomization/flux-system/db";
  const plan = [
    entry("ConfigMap/old/notes", { action: "orphan", file: "old/kustomization.yaml" }),
    entry("Namespace/shop"),
    ...Array.from({ length: 20 }, (_, index) => entry(`${index % 4 ? "ConfigMap" : "Secret"}/shop/c${index}`, inShop)),
    entry("Deployment/shop/web", { ...inShop, certainty: "possible" }),
    entry("PersistentVolumeClaim/shop/data", { ...inShop, data: true, owner: db, declaredBy: db }),
  ];
  const findings = [
    finding({ rule: "change-deletes-namespace", message: "It goes.", allowDelete: ["Namespace/shop"] }),
  ];
  expect(view(plan, { findings })).toMatchInlineSnapshot(`
    "Kustomization/flux-system/web  web/kustomization.yaml:3
    └─ delete Namespace/shop
       ├─ delete PersistentVolumeClaim/shop/data  [DATA]  comes back empty under Kustomization/flux-system/db
       ├─ delete Deployment/shop/web  possible
       ├─ delete ConfigMap/shop/c1
       ├─ delete ConfigMap/shop/c10
       ├─ delete ConfigMap/shop/c11
       └─ delete 17 more  12 ConfigMap and 5 Secret

    Kustomization/flux-system/web  old/kustomization.yaml:3
    └─ orphan ConfigMap/old/notes  stays in the cluster

    error[change-deletes-namespace]: It goes.
      = at: clusters/web.yaml:8:9
      = remedy: Restore the files.
      = allow: If this is intended, say so in a commit message:
          Allow-Delete: Namespace/shop

    Saw 3 owners in full (1 cluster, 12 files).
    Plan: 23 to delete (1 with data, 1 possible), 1 to orphan. 1 error.
    "
  `);
});

test("shows a cause once for the clusters where it takes the same", () => {
  const plan = [...["a", "b", "c"].map((cluster) => entry("Pod/x/y", { cluster })), entry("Pod/x/z", { cluster: "c" })];
  expect(view(plan, clusters(3))).toMatchInlineSnapshot(`
    "Kustomization/flux-system/web  web/kustomization.yaml:3  on a and b
    └─ delete Pod/x/y

    Kustomization/flux-system/web  web/kustomization.yaml:3  on c
    ├─ delete Pod/x/y
    └─ delete Pod/x/z

    Saw 3 owners in full (3 clusters, 12 files).
    Plan: 4 to delete.
    "
  `);
});

test("follows a cascade on to another cluster", () => {
  const plan = [
    entry("Application/cd/shop"),
    entry("Pod/shop/web", { cluster: "edge", cause: ["Application/cd/shop"] }),
  ];
  expect(view(plan, clusters(2))).toContain("└─ delete Application/cd/shop\n   └─ delete Pod/shop/web  on edge\n");
});

test("puts what is acknowledged last, and points out what an acknowledgement leaves open", () => {
  const plan = [
    entry("PersistentVolumeClaim/a/old", { data: true, acknowledged: true, line: 9 }),
    entry("Namespace/shop", { acknowledged: true }),
    entry("Pod/shop/web", inShop),
  ];
  const report = view(plan);
  expect(report.indexOf("Namespace/shop")).toBeLessThan(report.indexOf("PersistentVolumeClaim/a/old"));
  expect(report).toContain("Pod/shop/web  NOT acknowledged");
});

test("a fold never hides that data goes", () => {
  const plan = Array.from({ length: 30 }, (_, index) => entry(`PersistentVolumeClaim/a/d${index}`, { data: true }));
  expect(view(plan)).toContain("delete 18 more  18 PersistentVolumeClaim  [18 with DATA]");
});

test("a large plan is cut down to its worst, and the rest is counted", () => {
  const plan = Array.from({ length: 100 }, (_, line) => entry(`ConfigMap/a/c${line}`, { line, data: line === 99 }));
  const lines = view(plan).split("\n");
  expect(lines.length).toBeLessThan(45);
  expect(lines[1]).toContain("ConfigMap/a/c99  [DATA]");
  expect(lines.slice(-6, -4)).toEqual([
    "88 more causes  --format json lists every entry",
    "└─ delete 88 more  88 ConfigMap",
  ]);
});
