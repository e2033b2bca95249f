import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { build } from "../../src/kustomize/build.js";
import { isKustomizationFile } from "../../src/kustomize/file-name.js";
import { inPrintedOrder } from "../../src/kustomize/resources/order.js";
import { BUILDS, REFUSALS } from "../kustomize/examples.js";
import { fixtureFiles } from "../support/fixtures.js";
import { treeOf } from "../support/repository.js";
import { overlayTrees } from "./overlays.js";
import { objectsIn, runProgram, withDirectory } from "./programs.js";

const REFUSED = "refused";

function real(files, directory) {
  return withDirectory(files, (cwd) => {
    const args = ["build", "--load-restrictor", "LoadRestrictionsNone", directory];
    const { status, stdout } = runProgram("kustomize", args, { cwd });
    return status === 0 ? objectsIn(stdout) : REFUSED;
  });
}

function ours({ failure, resources }) {
  return failure ? REFUSED : inPrintedOrder(resources.map(({ manifest }) => manifest));
}

test.each([...Object.entries(BUILDS), ...Object.entries(REFUSALS)])("%s", (_, [files]) => {
  expect(ours(build(treeOf(files), "app"))).toEqual(real(files, "app"));
});

test("every kustomization of the fixtures that holds no unknown", () => {
  let compared = 0;
  for (const id of readdirSync("fixtures")) {
    for (const files of readdirSync(`fixtures/${id}`).map((variant) => fixtureFiles(id, variant))) {
      for (const directory of Object.keys(files).filter(isKustomizationFile).map(dirname)) {
        const built = build(treeOf(files), directory);
        if (built.unknowns.length > 0) continue;
        expect(ours(built), `${id}: ${directory}`).toEqual(real(files, directory));
        compared++;
      }
    }
  }
  expect(compared).toBeGreaterThan(50);
});

test("random overlay trees", () => {
  const numRuns = Number(process.env.OVERLAY_TREES ?? 200);
  let built = 0;
  const agrees = fc.property(
    overlayTrees((value) => stringify(value, { aliasDuplicateObjects: false })),
    (files) => {
      const expected = real(files, "top");
      expect(ours(build(treeOf(files), "top"))).toEqual(expected);
      if (expected !== REFUSED) built++;
    },
  );
  fc.assert(agrees, { seed: 58, numRuns });
  expect(built).toBeGreaterThan(numRuns / 4);
});
