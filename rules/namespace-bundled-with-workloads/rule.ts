import {
  type AppliedObject,
  annotationOf,
  configMadeBy,
  count,
  defineRule,
  type Fix,
  type Graph,
  groupBy,
  guardEdit,
  idText,
  isNamespace,
  isRelease,
  isWorkload,
  labelOf,
  listed,
  type Manifest,
  placeOf,
  type Report,
  valueAt,
  within,
} from "../../src/api/index.js";
import { isPrunable } from "../common/ownership.js";

export default defineRule({
  id: "namespace-bundled-with-workloads",
  severity: "error",
  summary: "An owner that prunes renders an unguarded Namespace together with workloads in it.",
  *check({ graph, plan }) {
    for (const cluster of graph.clusters.values()) {
      const releases = cluster.ofKind("HelmRelease").filter(installsElsewhere);
      const targeting = groupBy(releases, ({ release }) => release?.targetNamespace.value);
      for (const namespace of cluster.ofKind("Namespace")) {
        // A chart's own layout is not the author's.
        if (namespace.origin.chart) continue;
        if (!isNamespace(namespace.id) || !isPrunable(namespace) || isBootstrapped(namespace)) continue;
        const contents = cluster.inNamespace(namespace.id.name);
        const workloads = [...contents, ...(targeting.get(namespace.id.name) ?? [])].filter(
          (object) => object.owner === namespace.owner && isWorkload(object),
        );
        if (workloads.length === 0) continue;
        const existing = plan && movedTogether(plan.base, namespace, contents);
        yield { ...report(graph, namespace, workloads, contents), existing };
      }
    }
  },
});

/** A safe move turns the old owner's pruning off first, so the base is silent on a bundle that it already had. */
function movedTogether(base: Graph, namespace: AppliedObject, contents: readonly AppliedObject[]): boolean {
  const { owner, manifest, key } = namespace;
  const objects = base.clusters.get(owner.cluster.name)?.objects;
  const [before] = objects?.get(key) ?? [];
  if (!before || before.owner.key === owner.key || before.owner.policy.prune !== "never") return false;
  const guard = before.owner.policy.advice.guard?.annotation ?? "";
  const markerIn = (it: Manifest): string | undefined => annotationOf(it, guard) ?? labelOf(it, guard);
  return (
    markerIn(before.manifest) === markerIn(manifest) &&
    contents.every((object) => objects?.has(object.key)) &&
    before.owner.objects.some((object) => isWorkload(object) && object.id.namespace === namespace.id.name)
  );
}

/** A release runs where it installs, wherever its own object lies. */
function installsElsewhere({ id, release }: AppliedObject): boolean {
  return release !== undefined && release.targetNamespace.value !== id.namespace;
}

/** Bootstrap rewrites this manifest, and `flux-root-holds-workloads` speaks for the root. */
function isBootstrapped({ manifest, origin }: AppliedObject): boolean {
  return (
    origin.place.file.endsWith("gotk-components.yaml") || labelOf(manifest, "app.kubernetes.io/part-of") === "flux"
  );
}

function report(
  graph: Graph,
  namespace: AppliedObject,
  workloads: AppliedObject[],
  contents: readonly AppliedObject[],
): Report {
  const { owner } = namespace;
  const known = contents.filter((object) => object.owner === owner || !object.owner.assumed);
  const stateful = known.filter((object) => graph.holdsData(object) || object.id.kind === "StatefulSet");
  // A release's objects go with the release, so they are no other owner's.
  const foreign = known
    .filter((object) => (isRelease(object.owner) ? object.owner.parent : object.owner) !== owner)
    // A monitor or a schedule is of no use without what it watches, and its owner puts it back.
    .filter((object) => isWorkload(object) || object.id.kind === "Secret" || configMadeBy(object.manifest).length > 0);
  const elsewhere = workloads.filter(({ origin }) => origin.place.file !== namespace.origin.place.file);
  const bystanders = elsewhere.length < workloads.length ? elsewhere : [];
  const atStake = [...new Set([...stateful, ...foreign, ...bystanders])];
  const named = listed(
    (atStake.length > 0 ? atStake : workloads).map(({ id }) =>
      id.namespace === namespace.id.name ? idText(id) : `what ${idText(id)} installs`,
    ),
  );
  const { guard, synced } = owner.policy.advice;
  return {
    severity: atStake.length > 0 ? "error" : "warning",
    message:
      `${owner.name} prunes ${idText(namespace.id)} together with ${count(workloads.length, "workload")} in it. ` +
      `A change that drops the Namespace from the build deletes all that is in it, ${named} included.`,
    remedy: [
      `1. Annotate the Namespace${guard ? ` with \`${guard.annotation}: ${guard.value}\`` : " against pruning"}, and merge only that.`,
      `2. Wait until ${synced.replace("%s", () => owner.name)}. The Namespace can then move to an owner of its own.`,
      "`gitops-lint migrate --rule namespace-bundled-with-workloads` writes both merges for you.",
    ].join("\n"),
    at: placeOf(namespace),
    label: "pruned with everything in it",
    related: [
      ...stateful.slice(0, 1).map((object) => ({ at: placeOf(object), label: "its state would go too" })),
      ...foreign.slice(0, 1).map((object) => ({ at: placeOf(object), label: `${object.owner.name} keeps this here` })),
      ...bystanders
        .slice(0, 1)
        .map((object) => ({ at: placeOf(object), label: "another file relies on the Namespace" })),
    ],
    group: guard?.annotation,
    subjects: [namespace],
    key: guard?.annotation,
    fix: guardFix(namespace),
  };
}

function guardFix(namespace: AppliedObject): Fix | undefined {
  const { id, manifest, origin } = namespace;
  const edit = guardEdit(namespace);
  if (!edit || origin.generator || origin.template) return undefined;
  const { path, value } = edit;
  // A value that a patch sets would win over the edit.
  if (valueAt(manifest, ...path) !== undefined && placeOf(namespace, ...path).file !== origin.place.file)
    return undefined;
  return { title: `Guard ${idText(id)}`, edits: [{ op: "set", at: within(origin.place, ...path), value }] };
}
