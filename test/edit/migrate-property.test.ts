import fc from "fast-check";
import { expect, test } from "vitest";
import { graphOf } from "../../src/lint/analyse.js";
import { idText } from "../../src/model/index.js";
import {
  application,
  bootstrap,
  claim,
  configMap,
  deployment,
  fluxKustomization,
  kustomization,
  namespace,
} from "../support/manifests.js";
import { PRODUCT, SETTINGS } from "../support/repository.js";
import { deletedBy, migrationOf } from "./migrations.js";

const OBJECTS = [
  deployment("shop/web"),
  claim("shop/data"),
  configMap("shop/flags"),
  deployment("wiki/web"),
  claim("wiki/pages"),
  configMap("wiki/flags"),
];
const SLOTS = [0, 1, 2];

/** Which owner has each object, if any does, and how each owner is named and built. */
const layouts = fc.record({
  homes: fc.tuple(...OBJECTS.map(() => fc.option(fc.constantFrom(...SLOTS), { freq: 8 }))),
  owners: fc.tuple(
    ...SLOTS.map(() => fc.record({ suffix: fc.constantFrom("", "-new"), listed: fc.boolean(), nested: fc.boolean() })),
  ),
  namespaces: fc.constantFrom("one", "two"),
});

const ENGINES = {
  flux: { start: bootstrap(), top: "clusters/prod", owner: (name, path) => fluxKustomization(name, `./${path}`) },
  argocd: {
    start: { "bootstrap/root.yaml": application("root", "argocd") },
    top: "argocd",
    owner: (name, path) => application(name, path, { finalizer: true }),
  },
};

function filesOf({ start, top, owner }, { homes, owners, namespaces }) {
  const files = {
    ...start,
    [`${top}/nested.yaml`]: owner("nested", "nested"),
    "nested/anchor.yaml": configMap("default/nested"),
    [`${top}/namespaces.yaml`]: owner(`namespaces-${namespaces}`, "namespaces"),
    "namespaces/all.yaml": [namespace("shop"), namespace("wiki")],
  };
  for (const [slot, { suffix, listed, nested }] of owners.entries()) {
    const own = [configMap(`default/anchor-${slot}`), ...OBJECTS.filter((_, index) => homes[index] === slot)];
    const names = own.map(({ kind, metadata }) => `${kind}-${metadata.namespace}.yaml`);
    for (const [index, name] of names.entries()) files[`apps/${slot}/${name}`] = own[index];
    if (listed) files[`apps/${slot}/kustomization.yaml`] = kustomization(names);
    files[`${nested ? "nested" : top}/app-${slot}.yaml`] = owner(`app-${slot}${suffix}`, `apps/${slot}`);
  }
  return files;
}

test.each(Object.keys(ENGINES))("under %s, no stage loses an object that the head declares, or data", (name) => {
  const check = (before, after) => {
    const [base, head] = [before, after].map((layout) => filesOf(ENGINES[name], layout));
    const migration = migrationOf(base, {
      ...Object.fromEntries(Object.keys(base).map((file) => [file, null])),
      ...head,
    });
    const declared = graphOf(PRODUCT, migration.head, SETTINGS).objects.map(({ id }) => idText(id));
    const lost = deletedBy(migration).filter((id) => declared.includes(id) || id.startsWith("PersistentVolumeClaim"));
    expect(lost).toEqual([]);
    expect(migration.stages.length).toBeLessThanOrEqual(3);
  };
  fc.assert(fc.property(layouts, layouts, check), { seed: 20, numRuns: 40 });
});
