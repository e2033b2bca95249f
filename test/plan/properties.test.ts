import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { idText } from "../../src/model/index.js";
import {
  annotated,
  application,
  bootstrap,
  claim,
  configMap,
  deployment,
  fluxKustomization,
  namespace,
} from "../support/manifests.js";
import { graphOf, planOf } from "../support/repository.js";

const OPTIONS = { seed: 20, numRuns: 60 };
const GUARDS = {
  "kustomize.toolkit.fluxcd.io/prune": "disabled",
  "argocd.argoproj.io/sync-options": "Prune=false,Delete=false",
};
const OBJECTS = ["north", "south"].flatMap((space) => [
  namespace(space),
  deployment(`${space}/web`),
  claim(`${space}/data`),
  configMap(`${space}/theme`),
]);
const NAMES = ["a", "b", "c"];

/** Three owners under one root, and for each object the owner that has it, if any. */
const layout = fc.record({
  owners: fc.tuple(
    ...NAMES.map(() => fc.record({ present: fc.nat(4).map(Boolean), prune: fc.boolean(), cascade: fc.boolean() })),
  ),
  objects: fc.tuple(
    ...OBJECTS.map(() => fc.record({ owner: fc.option(fc.constantFrom(...NAMES)), guarded: fc.boolean() })),
  ),
});
const engine = fc.constantFrom("flux", "argocd");

function filesOf(system, { owners, objects }, save = (object, index) => [`${index}.yaml`, object]) {
  const declare = ({ prune, cascade }, name) =>
    system === "flux"
      ? fluxKustomization(name, `./${name}`, { prune, deletionPolicy: cascade ? "Delete" : "Orphan" })
      : application(name, name, { finalizer: cascade, syncPolicy: { automated: { prune } } });
  const root =
    system === "flux"
      ? bootstrap("top")
      : { "root.yaml": application("root", "top"), "top/note.yaml": configMap("note") };
  return Object.fromEntries([
    ...Object.entries(root),
    ...NAMES.map((name) => [`${name}/README.md`, "Kept."]),
    ...owners.flatMap((owner, index) =>
      owner.present ? [[`top/${NAMES[index]}.yaml`, declare(owner, NAMES[index])]] : [],
    ),
    ...objects.flatMap(({ owner, guarded }, index) => {
      const [path, content] = save(guarded ? annotated(OBJECTS[index], GUARDS) : OBJECTS[index], index);
      return owner ? [[`${owner}/${path}`, content]] : [];
    }),
  ]);
}

function plan(base, head, options = {}) {
  return planOf(base, { ...Object.fromEntries(Object.keys(base).map((path) => [path, null])), ...head }, options);
}

const deletions = (result) =>
  result.plan.filter(({ action }) => action === "delete").map(({ object }) => idText(object));

test("a tree against itself plans nothing and finds nothing new", () => {
  fc.assert(
    fc.property(engine, layout, (system, shape) => {
      expect(planOf(filesOf(system, shape), {})).toMatchObject({ plan: [], findings: [] });
    }),
    OPTIONS,
  );
});

test("reformatting, reordering and renaming files within one owner plans nothing", () => {
  const restyled = (object, index) => [
    `part-${99 - index}.yml`,
    stringify(object, { collectionStyle: "flow", sortMapEntries: true }),
  ];
  fc.assert(
    fc.property(engine, layout, (system, shape) => {
      expect(plan(filesOf(system, shape), filesOf(system, shape, restyled)).plan).toEqual([]);
    }),
    OPTIONS,
  );
});

test("a guard in the base never adds a deletion", () => {
  fc.assert(
    fc.property(engine, layout, layout, fc.nat(OBJECTS.length - 1), (system, base, head, index) => {
      const guarded = { ...base, objects: base.objects.with(index, { ...base.objects[index], guarded: true }) };
      const [without, within] = [base, guarded].map((shape) =>
        deletions(plan(filesOf(system, shape), filesOf(system, head))),
      );
      expect(without).toEqual(expect.arrayContaining(within));
    }),
    OPTIONS,
  );
});

test("every entry is of an object that the base had, and no object has two", () => {
  let seen = 0;
  fc.assert(
    fc.property(engine, layout, layout, (system, base, head) => {
      const existing = graphOf(filesOf(system, base)).owners.flatMap(({ objects }) =>
        objects.map(({ id }) => idText(id)),
      );
      const named = plan(filesOf(system, base), filesOf(system, head)).plan.map(({ object }) => idText(object));
      expect(existing).toEqual(expect.arrayContaining(named));
      expect(new Set(named).size).toBe(named.length);
      seen += named.length;
    }),
    OPTIONS,
  );
  expect(seen).toBeGreaterThan(OPTIONS.numRuns);
});

test("the printed acknowledgements clear every error and warning about the change", () => {
  const changeFindings = ({ findings }) =>
    findings.filter(({ rule, severity }) => rule.startsWith("change-") && severity !== "info");
  fc.assert(
    fc.property(engine, layout, layout, (system, base, head) => {
      const revisions = [filesOf(system, base), filesOf(system, head)];
      const allowDelete = changeFindings(plan(...revisions)).flatMap((finding) => finding.allowDelete);
      expect(changeFindings(plan(...revisions, { comparison: { allowDelete } }))).toEqual([]);
    }),
    OPTIONS,
  );
});
