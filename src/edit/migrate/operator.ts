import { isKustomizationFile } from "../../kustomize/file-name.js";
import { type AppliedObject, type FixEdit, inclusionsOf, type Plan, type Tree } from "../../model/index.js";
import { awaitsAdoption } from "../../plan/guards.js";
import { shellLine, syncCommands, waitCommand } from "../../plan/live-checks.js";
import { entryOf, withEntries } from "../../tree/views.js";
import { isSameValue, listAt } from "../../util/index.js";
import { loadYaml } from "../../yaml/parse.js";
import { withEdits } from "../edits.js";
import { withoutObjects } from "../layout/extraction.js";
import type { Planner } from "./planner.js";
import type { Stage } from "./stage.js";

const LISTS = ["resources", "components", "patches", "patchesStrategicMerge", "patchesJson6902"];

/** The stages in which the Flux Operator takes over while bootstrap's files are still there. */
export function handOverToOperator(planner: Planner, plan: Plan): Stage[] {
  const waiting = plan.changes.filter((change) => change.action === "delete" && awaitsAdoption(plan, change));
  const objects = waiting.flatMap(({ before }) => before ?? []);
  if (objects.length === 0) return [];
  const tree = withObjectsBack(plan, objects);
  const both = planner.graph(tree, plan.base.tree);
  const arrivals = both.objects.filter(
    ({ key, owner }) => !plan.base.clusters.get(owner.cluster.name)?.objects.has(key),
  );
  const instances = arrivals.filter(
    ({ id, release }) => id.kind === "FluxInstance" || release?.chart?.value === "flux-instance",
  );
  // An instance that is applied by hand is not in the graph. Its objects get guards of their own instead.
  if (instances.length === 0) return [];

  const roots = [...new Set(waiting.map(({ owner }) => owner))];
  const ready = ({ id }: AppliedObject): string => waitCommand(id, "condition=Ready");
  const handOver: Stage = {
    title: "Let the Flux Operator take over",
    steps: ["Make your change, but keep bootstrap's files until the operator has guarded their objects."],
    tree,
    precedesChange: false,
    waitFor: [
      ...instances.flatMap((instance) => [...syncCommands(instance.owner), ready(instance)]),
      ...roots.map(
        ({ id }) =>
          `${shellLine(["flux", "trace", "kustomization", id.name, "--namespace", id.namespace])}  # must say that Flux does not manage it`,
      ),
    ],
  };
  // An owner that applies an instance together with the release that brings its CRD fails, and so never installs that.
  const operators = arrivals.filter(({ release }) => release?.chart?.value === "flux-operator");
  const early = instances.filter(({ release, owner }) => !release && operators.some((it) => it.owner === owner));
  if (early.length === 0) return [handOver];
  const install: Stage = {
    title: "Install the Flux Operator",
    steps: ["Make your change, but keep bootstrap's files, and leave the FluxInstance out until its CRD is there."],
    tree: withoutObjects(both, early, (next) => planner.graph(next, tree)),
    precedesChange: false,
    waitFor: operators.flatMap((operator) => [...syncCommands(operator.owner), ready(operator)]),
  };
  return [install, handOver];
}

/** The head with the files that these objects were built from, and with the entries that named them. */
function withObjectsBack({ base, head }: Plan, objects: readonly AppliedObject[]): Tree {
  const kustomizations = new Set(
    objects.flatMap(({ origin }) => inclusionsOf(origin).map(({ place }) => place.file)).filter(isKustomizationFile),
  );
  const inputs = [...new Set(objects.map(({ owner }) => owner))].flatMap((owner) => owner.inputs);
  const declarations = new Set(objects.map(({ origin }) => origin.place.file));
  const gone = [...kustomizations].filter((file) => !head.tree.kind(file));
  const needed = inputs.filter(
    ({ role, place }) => place && kustomizations.has(place.file) && (role !== "resource" || gone.includes(place.file)),
  );
  const files = [...declarations, ...gone, ...needed.map(({ file }) => file).filter((file) => !head.tree.kind(file))];
  const restored = withEntries(head.tree, new Map(files.map((file) => [file, entryOf(base.tree, file)])));

  const listed = new Set(
    objects.flatMap(({ origin }) => inclusionsOf(origin).map(({ place }) => `${place.file}\0${place.path}`)),
  );
  const entries = [...kustomizations].flatMap((file) =>
    LISTS.flatMap((field) => {
      const [old, next] = [base.tree, restored].map((tree) => listAt(loadYaml(tree, file).documents[0], field));
      const isNeeded = (index: number): boolean =>
        field.startsWith("patches") || listed.has(`${file}\0${[field, index]}`);
      return (old ?? [])
        .filter((item, index) => isNeeded(index) && !next?.some((other) => isSameValue(other, item)))
        .map((value): FixEdit => ({ op: "append", at: { file, document: 0, path: [field] }, value }));
    }),
  );
  return withEdits(restored, entries);
}
