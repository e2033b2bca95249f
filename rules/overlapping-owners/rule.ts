import {
  type AppliedObject,
  annotationOf,
  type Cluster,
  defineRule,
  groupBy,
  idText,
  isUnresolved,
  listed,
  type Owner,
  type Place,
  placeKey,
  placeOf,
  type Report,
  withValue,
} from "../../src/api/index.js";
import { requestedAt, templateOf } from "../common/charts.js";
import { namespaceTakeovers } from "../common/namespace-takeovers.js";
import { haveSameContent, isPrunable } from "../common/ownership.js";

/** One object, as each of its owners renders it. */
type Overlap = readonly [AppliedObject, AppliedObject, ...AppliedObject[]];

/** With more owners than this, the cause is the shared object, and their pairs would all say the same. */
const MOST_PAIRED = 3;

export default defineRule({
  id: "overlapping-owners",
  severity: "error",
  summary: "Two owners render the same object on one cluster, so they fight over it and either can delete it.",
  *check({ graph }) {
    const renamed = new Set(namespaceTakeovers(graph).map(({ object }) => object));
    for (const cluster of graph.clusters.values()) {
      const byOwners = groupBy(overlapsOn(cluster, renamed), (copies) =>
        copies.map(({ owner }) => owner.key).join("\n"),
      );
      for (const overlaps of byOwners.values()) yield report(overlaps);
    }
  },
});

function* overlapsOn(cluster: Cluster, renamed: ReadonlySet<AppliedObject>): Iterable<Overlap> {
  for (const all of cluster.objects.values()) {
    if (all.length < 2) continue;
    const [first, second, ...rest] = all.filter((copy) => !renamed.has(copy) && !isMeantToBeShared(copy));
    if (!first || !second || !first.id.name || isUnresolved(first.id) || all.every(hasOwnRule)) continue;
    if (rest.length + 2 > MOST_PAIRED) {
      yield [first, second, ...rest];
      continue;
    }
    yield [first, second];
    for (const third of rest) yield* [[first, third] as const, [second, third] as const];
  }
}

/** Charts ship `crds/` and hooks whether or not another has them, and create some objects only where they are missing. */
function isMeantToBeShared({ manifest, origin: { chart }, assumed, owner }: AppliedObject): boolean {
  if (!chart) return false;
  return chart.inCrds || annotationOf(manifest, "helm.sh/hook") !== undefined || (!!assumed && !owner.assumed);
}

/** `argocd-applicationset-collision` and `helmfile-duplicate-release` say more. */
function hasOwnRule({ owner }: AppliedObject): boolean {
  return owner.id.kind === "ApplicationSet" || owner.engine === "helmfile";
}

function report(overlaps: readonly [Overlap, ...Overlap[]]): Report {
  const differs = overlaps.find(([first, ...others]) => others.some((other) => conflicts(first, other)));
  // Deleting a source deletes nothing else, and the other owner puts it back.
  const prunable = overlaps.find((copies) => !isSource(copies[0]) && copies.some(isPrunable));
  const example = prunable ?? differs ?? overlaps[0];
  const [first, second] = example;
  const owners = example.map(({ owner }) => owner);
  const isCertain = owners.filter(({ assumed }) => !assumed).length > 1;
  const pruner = example.find(isPrunable)?.owner;
  const outcomes = [
    differs
      ? `They undo each other's changes to ${idText(differs[0].id)}.`
      : "Each sync takes ownership from the last.",
    ...(pruner
      ? [`If ${pruner.name} stops rendering ${idText(first.id)}, it can delete it though it is still declared.`]
      : []),
  ];
  const sharesFile = placeKey(requestedAt(first)) === placeKey(requestedAt(second));
  const isPair = example.length === 2;
  return {
    severity: isCertain && (differs || prunable) ? "error" : "warning",
    message: `${listed(owners.map(({ name }) => name))} ${isPair ? "both" : "all"} apply ${listed(overlaps.map(([{ id }]) => idText(id)))}. ${outcomes.join(" ")}`,
    remedy: remedyFor(pruner),
    at: sharesFile && isPair ? pathOf(second.owner) : requestedAt(second),
    label: sharesFile && isPair ? "builds what another owner builds" : `applied by ${second.owner.name}`,
    related: [
      { at: sharesFile ? pathOf(first.owner) : requestedAt(first), label: `${first.owner.name} applies it too` },
      ...(sharesFile && isPair ? [{ at: placeOf(first), label: "applied by both" }] : templateOf(second)),
    ],
    group: `${sharesFile} ${differs} ${prunable}`,
    subjects: overlaps.flat(),
    key: isPair ? owners.map(declaredName).sort().join(" ") : undefined,
  };
}

function isSource({ id }: AppliedObject): boolean {
  return id.group === "source.toolkit.fluxcd.io";
}

/** Owners often label all that they apply with their own name, which does not change what a source fetches. */
function conflicts(one: AppliedObject, other: AppliedObject): boolean {
  const compared = (object: AppliedObject): AppliedObject =>
    isSource(object) ? { ...object, manifest: withValue(object.manifest, ["metadata", "labels"], undefined) } : object;
  return !haveSameContent(compared(one), compared(other));
}

/** A set names its Applications differently for each cluster, but the cause is one. */
function declaredName({ name, parent }: Owner): string {
  return parent?.id.kind === "ApplicationSet" ? parent.name : name;
}

function pathOf({ sources, resource }: Owner): Place {
  return sources[0]?.place ?? placeOf(resource);
}

function remedyFor(pruner: Owner | undefined): string {
  const guard = pruner?.policy.advice.guard;
  if (!pruner || !guard) return "Keep each object in one owner's build, and take it out of the others.";
  return [
    `1. Annotate the shared objects with \`${guard.annotation}: ${guard.value}\` in every build, and merge only that.`,
    `2. Wait until ${pruner.policy.advice.synced.replace("%s", () => pruner.name)}.`,
    "3. Keep each object in one owner's build, and take it out of the others.",
  ].join("\n");
}
