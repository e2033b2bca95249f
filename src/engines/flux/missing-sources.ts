import { idOf } from "../../kubernetes/manifest.js";
import {
  type ApplyRefusal,
  type Cluster,
  failsToBuild,
  hidesObjects,
  idKey,
  idText,
  isRelease,
  isUnresolved,
  type ObjectId,
  type Owner,
  type Unknown,
} from "../../model/index.js";
import { nearMiss, remember } from "../../util/index.js";
import { isKustomization, SOURCE_GROUP } from "./api.js";
import { artifactGeneratorSpec } from "./spec.js";

/** An object that a Flux object names, and that nothing puts on its cluster. */
export interface MissingSource {
  /** An object that is there, and was probably meant. */
  readonly meant?: ObjectId;
}

const SOURCE_KINDS = ["GitRepository", "OCIRepository", "Bucket", "HelmRepository", "HelmChart", "ExternalArtifact"];

/** Other charts make no sources, or else a missing HelmRepository could always come from its own release. */
const CHART_OF_ANY_OBJECTS = /(?:flux|\braw\b|tenant)[^/]*$/i;
/** What installs Flux makes no source but the root's own, and a bundle of CRDs makes none. */
const INSTALLER =
  /\/(?:flux-(?:manifests|operator|instance)|flux2)(?:@|$)|\/flux2\/+(?:manifests|releases)\/|\bcrds?\b/;

/** What is on one cluster for Flux's objects to name, and what may be there unseen. */
class Supply {
  readonly #byHand: readonly ObjectId[];
  readonly #kinds = new Map<string, ObjectId[]>();
  /** The namespaces into which something unseen may put objects, with `*` for any. */
  readonly #open = new Set<string>();
  #values?: readonly string[];

  constructor(readonly cluster: Cluster) {
    const roots = cluster.owners.filter(({ root, engine }) => root && engine === "flux");
    this.#byHand = roots.flatMap(({ root, policy }) => [
      ...(root?.companions ?? []).map(({ manifest }) => idOf(manifest)),
      ...(policy.source ? [policy.source] : []),
    ]);
    if (!isRootedHere(cluster)) this.#open.add("*");
    for (const owner of cluster.owners) {
      if (failsToBuild(owner) && !isRelease(owner)) this.#open.add("*");
      // An owner that has no source supplies nothing.
      if (owner.lacksSource && !owner.root && owner.policy.source?.kind !== "ExternalArtifact") continue;
      for (const { naming } of owner.unknowns.filter(mayHoldAnything)) {
        const namespace = owner.engine === "flux" ? naming?.namespace?.value : undefined;
        this.#open.add(!namespace || namespace.includes("${") ? "*" : namespace);
      }
    }
  }

  absence(id: ObjectId): MissingSource | undefined {
    if (this.cluster.objects.has(idKey(id)) || this.#open.has("*") || this.#open.has(id.namespace)) return undefined;
    const peers = this.#ofKind(id.kind);
    const mayBeIt = (peer: ObjectId): boolean =>
      (peer.name === id.name || isUnresolved({ ...peer, namespace: "" })) &&
      // One with no namespace has a finding of its own.
      (peer.namespace === id.namespace || !peer.namespace || isUnresolved({ ...peer, name: "" }));
    if (!id.name || !id.namespace || isUnresolved(id) || peers.some(mayBeIt)) return undefined;
    if (this.#isInValues(id)) return undefined;
    const beside = peers.filter(({ namespace }) => namespace === id.namespace);
    const spelt = nearMiss(
      id.name,
      beside.map(({ name }) => name),
    );
    const ofAnyKind = id.group === SOURCE_GROUP ? SOURCE_KINDS.flatMap((kind) => this.#ofKind(kind)) : [];
    const meant =
      peers.find(({ name }) => name === id.name) ??
      ofAnyKind.find(({ name, namespace }) => name === id.name && namespace === id.namespace) ??
      beside.find(({ name }) => name === spelt);
    // Any controller may make an ExternalArtifact.
    return meant || id.kind !== "ExternalArtifact" ? { meant } : undefined;
  }

  /** Many charts render whatever objects their values spell out. */
  #isInValues({ kind, name }: ObjectId): boolean {
    this.#values ??= this.cluster.owners
      .flatMap(({ unknowns }) => unknowns.flatMap(({ values = [] }) => values))
      .map(({ values }) => JSON.stringify(values))
      .filter((text) => text.includes("apiVersion"));
    return this.#values.some((text) => text.includes(kind) && text.includes(name));
  }

  #ofKind(kind: string): ObjectId[] {
    return remember(this.#kinds, kind, () => [
      ...this.cluster.ofKind(kind).map(({ id }) => id),
      ...this.#byHand.filter((id) => id.kind === kind),
      ...this.#generated(kind),
    ]);
  }

  /** The sources that Flux's controllers make of other objects. */
  #generated(kind: string): ObjectId[] {
    const source = (namespace: string, name: string): ObjectId => ({ group: SOURCE_GROUP, kind, namespace, name });
    if (kind === "HelmChart")
      return this.cluster.ofKind("HelmRelease").map(({ id }) => source("", `${id.namespace}-${id.name}`));
    if (kind !== "ExternalArtifact") return [];
    return this.cluster.ofKind("ArtifactGenerator").flatMap(({ id, manifest }) =>
      // A name that captures part of a path is as open as one with a variable.
      artifactGeneratorSpec(manifest).artifacts.map(({ name }) => source(id.namespace, name.replace("{", "${"))),
    );
  }
}

const supplies = new WeakMap<Cluster, Supply>();

/** Undefined if the object is on the cluster, or if anything unseen could put it there. */
export function absenceOf(cluster: Cluster, id: ObjectId): MissingSource | undefined {
  return remember(supplies, cluster, () => new Supply(cluster)).absence(id);
}

/**
 * kustomize-controller's `getSource` fails before it builds anything. But a source that is like no other may have been
 * made by hand, so the plan goes on predicting what its owner prunes, unless the change has just turned to it.
 */
export function sourceRefusal(
  { home, policy: { source } }: Owner,
  before: Owner | undefined,
): ApplyRefusal | undefined {
  const absence = source && absenceOf(home, source);
  if (!absence) return undefined;
  const isNew = before?.policy.source && idKey(before.policy.source) !== idKey(source);
  return absence.meant || isNew ? { message: `its source ${idText(source)} is not on the cluster` } : undefined;
}

/** A root outside the repository may apply anything, and so may whatever gave a self-applying root its source. */
export function isRootedHere({ owners }: Cluster): boolean {
  const roots = owners.flatMap(({ root, resource }) => (root && isKustomization(resource.manifest) ? [root] : []));
  return (
    roots.some(({ kind }) => kind !== "fallback") &&
    !roots.some(({ kind, companions }) => kind === "config" || (kind === "self" && !companions?.length))
  );
}

function mayHoldAnything(unknown: Unknown): boolean {
  const { reason, reference, paths } = unknown;
  if (!hidesObjects(unknown) || INSTALLER.test(reference)) return false;
  return reason !== "helm-chart" || !!paths?.length || CHART_OF_ANY_OBJECTS.test(reference);
}
