import { type Analysis, checksOf, type Registry } from "../../lint/analyse.js";
import { check } from "../../lint/check.js";
import {
  type AppliedObject,
  type Graph,
  idText,
  isStuck,
  type Owner,
  type Subject,
  type Tree,
} from "../../model/index.js";
import { isOwner, subjectIn } from "../../plan/subjects.js";
import { isInside } from "../../tree/paths.js";
import { textOf } from "../../tree/text.js";
import { changedPaths } from "../../tree/views.js";
import { isSameValue, listed, RunError, withValue } from "../../util/index.js";
import { NoSafeWay, type Planner } from "../migrate/planner.js";
import type { Stage } from "../migrate/stage.js";
import { isLiveRoot, withNamespaceOwners } from "./namespaces.js";
import type { DirectoryChoice } from "./new-owner.js";
import { withoutRootWorkloads } from "./root-workloads.js";

const ROOT_RULE = "flux-root-holds-workloads";
const NAMESPACE_RULE = "namespace-bundled-with-workloads";

/** The head in a layout that these rules do not flag, and that applies the same objects. Undefined if they flag nothing. */
export function betterLayouts(
  registry: Registry,
  analysis: Analysis,
  planner: Planner,
  rules: readonly string[],
): Stage | undefined {
  const other = rules.find((rule) => rule !== ROOT_RULE && rule !== NAMESPACE_RULE);
  if (other)
    throw new RunError(`migrate has no layout for ${other}: it has one for ${ROOT_RULE} and ${NAMESPACE_RULE}.`);
  const graph = planner.graph(analysis.head);
  const { reports } = check(checksOf(registry, { ...analysis, only: rules }), graph);
  const flagged = reports
    .filter(({ report }) => isInside(report.at.file, analysis.within ?? "."))
    .flatMap(({ parts }) => parts.flatMap(({ report }) => report.subjects.slice(0, 1)))
    .filter((subject: Subject) => typeof subject !== "string");
  if (flagged.length === 0) return undefined;
  const namespaces = flagged.filter((subject): subject is AppliedObject => !isOwner(subject));
  // A root cannot wait for an owner that it applies itself, so its workloads must leave it first.
  const inRoots = namespaces.map(({ owner }) => owner).filter((owner) => owner.engine === "flux" && isLiveRoot(owner));
  const roots = [...new Set([...flagged.filter(isOwner), ...inRoots])];

  const graphOf = (tree: Tree): Graph => planner.graph(tree, analysis.head);
  const laidOut = (choice: DirectoryChoice): Tree => {
    const tree = roots.length > 0 ? withoutRootWorkloads(graph, roots, choice) : graph.tree;
    return namespaces.length > 0 ? withFreeNamespacesMoved(graphOf(tree), namespaces, choice, graphOf) : tree;
  };
  // A source's ignore rules, or another owner's scan, may not suit a new folder. One beside the root's path shares its lot.
  const apart = laidOut("apart");
  const tree = differenceOf(graph, graphOf(apart)) ? laidOut("beside") : apart;
  const difference = differenceOf(graph, graphOf(tree));
  if (difference)
    throw new NoSafeWay([
      `The files cannot be parted without changing what is applied: ${difference}. Move them by hand, and then run gitops-lint migrate --base on that change.`,
    ]);
  const steps = [
    ...(roots.length > 0 ? ["Move the root's workloads under a Kustomization of their own."] : []),
    ...(namespaces.length > 0 ? ["Part the Namespaces from their workloads."] : []),
  ];
  return {
    title: roots.length > 0 ? "Move the workloads out of the root" : "Give the Namespaces an owner of their own",
    steps: steps.length > 1 ? steps : [],
    tree,
    precedesChange: false,
  };
}

/** A Namespace in which the root still applies something stays there: on a new cluster, the root could not start without it. */
function withFreeNamespacesMoved(
  graph: Graph,
  flagged: readonly AppliedObject[],
  choice: DirectoryChoice,
  graphOf: (tree: Tree) => Graph,
): Tree {
  const namespaces = flagged.flatMap((it) =>
    [subjectIn(graph, it)].filter((found): found is AppliedObject => !!found && !isOwner(found)),
  );
  const isFree = ({ id, owner }: AppliedObject): boolean =>
    !owner.root || !owner.objects.some((it) => it.id.namespace === id.name);
  const free = namespaces.filter(isFree);
  return free.length > 0 ? withNamespaceOwners(graph, free, choice, graphOf) : graph.tree;
}

/** How the new layout departs from the old, as a clause. The new owners, and waiting for them, are no departure. */
function differenceOf(before: Graph, after: Graph): string | undefined {
  const broken = after.owners.find((owner) => isStuck(owner) && !isStuck(before.owner(owner.key) ?? WORKING));
  if (broken) return `${broken.name} would not build (${broken.failure?.message ?? "its path is missing"})`;
  const comparable = ({ manifest }: AppliedObject): Owner["resource"]["manifest"] =>
    withValue(manifest, ["spec", "dependsOn"], undefined);
  const copies = (graph: Graph, { owner, key }: AppliedObject): readonly AppliedObject[] =>
    graph.clusters.get(owner.cluster.name)?.objects.get(key) ?? [];
  const changed = before.objects.filter(
    (object) => !copies(after, object).some((it) => isSameValue(comparable(it), comparable(object))),
  );
  const isNewOwner = (object: AppliedObject): boolean => after.ownerFor(object) !== undefined && !object.release;
  const added = after.objects.filter(
    (object) => copies(after, object).length > copies(before, object).length && !isNewOwner(object),
  );
  if (changed.length + added.length > 0)
    return `${listed([...changed, ...added].map(({ id }) => idText(id)))} would differ`;
  // A rendered manifest may hold what a Secret put in it.
  const secrets = before.owners.flatMap(({ secretValues = [] }) => secretValues).filter((value) => value.length > 3);
  const isLeak = (file: string): boolean =>
    secrets.some((value) => textOf(after.tree, file).includes(value) && !isWritten(before.tree, value));
  const leak = changedPaths(before.tree, after.tree).find(isLeak);
  return leak && `${leak} would hold the value of a Secret`;
}

const WORKING = { sources: [] };

function isWritten(tree: Tree, value: string): boolean {
  return tree.files.some((file) => textOf(tree, file).includes(value));
}
