import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { Checkout, directoryWith } from "./support/checkout.js";
import { findingsOf } from "./support/repository.js";

const EXAMPLE = "examples/five-footguns";
const project = new Checkout(process.cwd());

test("the example shows exactly the five core findings, inside this repository and outside git", () => {
  const copy = directoryWith();
  cpSync(EXAMPLE, copy.directory, { recursive: true });
  for (const report of [project.report([EXAMPLE]), copy.report()]) {
    expect(report.status).toBe(1);
    expect(report.coverage).toMatchObject({ owners: 5, complete: 5 });
    expect(findingsOf(report).sort()).toEqual([
      "error argocd-recurse-with-ksops edge/argocd/kiosk.yaml:12",
      "error empty-path clusters/prod/monitoring.yaml:8",
      "error flux-bootstrap-decryption clusters/prod/flux-system/gotk-sync.yaml:28",
      "error flux-root-holds-workloads clusters/prod/flux-system/gotk-sync.yaml:23",
      "error namespace-bundled-with-workloads apps/shop/storefront.yaml:2",
    ]);
  }
});

test("removing the storefront's file takes billing's ledger, as the example's page says", () => {
  const { stdout, status } = project.run(["impact", "apps/shop/storefront.yaml", EXAMPLE]);
  expect(stdout).toMatch(/delete Namespace\/shop\n.*delete PersistentVolumeClaim\/shop\/ledger-data {2}\[DATA\]/);
  expect(status).toBe(1);
});
