import { holdsData } from "../kubernetes/data.js";
import { groupOf, idOf, kindOf, nameOf, namespaceOf } from "../kubernetes/manifest.js";
import { definedKind, isClusterScoped } from "../kubernetes/scope.js";
import {
  type AppliedObject,
  type Cluster,
  type Graph,
  idKey,
  idText,
  type Manifest,
  type ObjectId,
  type Owner,
  type Release,
  type ReleaseContext,
} from "../model/index.js";
import { groupBy, remember } from "../util/index.js";
import type { RenderedOwner } from "./owner.js";
import type { Pass } from "./pass.js";

class IndexedCluster implements Cluster {
  readonly owners: Owner[] = [];
  #all?: AppliedObject[];
  #objects?: Map<string, AppliedObject[]>;
  #kinds?: Map<string, AppliedObject[]>;
  #namespaces?: Map<string, AppliedObject[]>;

  constructor(readonly name: string) {}

  get objects(): ReadonlyMap<string, readonly AppliedObject[]> {
    this.#objects ??= this.#index((object) => object.key);
    return this.#objects;
  }

  ofKind(kind: string): readonly AppliedObject[] {
    this.#kinds ??= this.#index((object) => object.id.kind);
    return this.#kinds.get(kind) ?? [];
  }

  inNamespace(namespace: string): readonly AppliedObject[] {
    this.#namespaces ??= this.#index((object) => object.id.namespace);
    return this.#namespaces.get(namespace) ?? [];
  }

  #index(keyOf: (object: AppliedObject) => string): Map<string, AppliedObject[]> {
    this.#all ??= objectsOfAll(this.owners);
    return groupBy(this.#all, keyOf);
  }
}

/** `flatMap` takes ten times as long. */
function objectsOfAll(owners: readonly Owner[]): AppliedObject[] {
  const all: AppliedObject[] = [];
  for (const { objects } of owners) for (const object of objects) all.push(object);
  return all;
}

interface GrowingOwner extends Owner {
  readonly children: Owner[];
  objects: AppliedObject[];
  refusal?: Owner["refusal"];
}

/** The finished walk as a `Graph`: each object gets its identity, and each cluster its indexes. */
export function assemble(pass: Pass): Graph {
  const { renderer } = pass.context;
  const { tree, settings } = renderer;
  const clusters = new Map<string, IndexedCluster>();
  const clusterNamed = (name: string): IndexedCluster => remember(clusters, name, () => new IndexedCluster(name));
  const identifierIn = identifier(pass);
  const owners = new Map<string, GrowingOwner>();
  for (const rendered of pass.owners.values()) {
    const { rendering } = rendered;
    const { resources, target = rendered.home } = rendering;
    const parent = rendered.parent && owners.get(rendered.parent.key);
    const id = idOf(rendered.resource.manifest);
    // The fields are spelt out, because spreading the rendering is slow for thousands of owners.
    const owner: GrowingOwner = {
      unknowns: rendering.unknowns,
      failure: rendering.failure,
      refusal: rendering.refusal,
      lacksSource: rendering.lacksSource,
      dropped: rendering.dropped,
      removed: rendering.removed,
      inputs: rendering.inputs,
      ksops: rendering.ksops,
      secretValues: rendering.secretValues,
      charts: rendering.charts,
      defaultNamespace: rendering.defaultNamespace,
      server: rendering.server,
      sources: rendering.sources,
      policy: rendering.policy,
      dependsOn: rendering.dependsOn,
      decrypts: rendering.decrypts,
      uninstalls: rendering.uninstalls,
      details: rendering.details,
      engine: rendered.engine.name,
      id,
      name: idText(id),
      key: rendered.key,
      resource: rendered.resource,
      home: clusterNamed(rendered.home),
      cluster: clusterNamed(target),
      root:
        !parent && rendered.clusterRoot.resource === rendered.clusterRoot.root.resource
          ? rendered.clusterRoot.root
          : undefined,
      top: rendered.clusterRoot.root,
      parent,
      children: [],
      objects: [],
      nameless: resources.filter(({ manifest }) => !nameOf(manifest)).length,
      assumed: rendered.resource.assumed === true || parent?.assumed === true,
    };
    owner.objects = objectsOf(rendered, owner, pass, identifierIn);
    parent?.children.push(owner);
    clusterNamed(target).owners.push(owner);
    owners.set(owner.key, owner);
  }
  const all = [...owners.values()];
  for (const owner of all) {
    if (owner.lacksSource)
      owner.refusal ??= pass.owners.get(owner.key)?.engine.sourceRefusal?.(owner, renderer.base?.owner(owner.key));
  }
  return {
    tree,
    settings,
    roots: all.filter((owner) => !owner.parent),
    owners: all,
    objects: objectsOfAll(all),
    clusters,
    sourceDecisions: () =>
      renderer.sources.decisions([...pass.owners.values()].flatMap((rendered) => renderer.sourceUrls(rendered))),
    owner: (key) => owners.get(key),
    ownerFor: (object) => owners.get(`${object.owner.cluster.name}\0${object.key}`),
    holdsData: ({ manifest, owner }) =>
      holdsData(manifest, settings.dataKinds, (kind) => owner.cluster.ofKind(kind).map((object) => object.manifest)),
  };
}

type Identity = Pick<AppliedObject, "id" | "key">;
type Identifier = (defaultNamespace?: string) => (manifest: Manifest) => Identity;

/** A cluster-scoped object has no namespace, whatever a transformer stamped on it. A CRD in the repository decides. */
function identifier(pass: Pass): Identifier {
  const scoped = new Map<string, boolean>();
  for (const { rendering } of pass.owners.values()) {
    for (const { manifest } of rendering.resources) {
      const defined = definedKind(manifest);
      if (defined) scoped.set(`${defined.group}/${defined.kind}`, defined.clusterScoped);
    }
  }
  const identityOf = (manifest: Manifest, defaultNamespace: string): Identity => {
    const group = groupOf(manifest);
    const kind = kindOf(manifest);
    const hasNone = remember(scoped, `${group}/${kind}`, () => isClusterScoped(group, kind));
    const namespace = hasNone ? "" : namespaceOf(manifest) || defaultNamespace;
    const id: ObjectId = { group, kind, namespace, name: nameOf(manifest) };
    return { id, key: idKey(id) };
  };
  // Clusters share most of their manifests.
  const known = new Map<string, Map<Manifest, Identity>>();
  return (defaultNamespace = "") => {
    const identities = remember(known, defaultNamespace, () => new Map());
    return (manifest) => remember(identities, manifest, () => identityOf(manifest, defaultNamespace));
  };
}

/** Of two with one identity the last is applied. One that the server names, by `generateName`, has none to track. */
function objectsOf({ rendering }: RenderedOwner, owner: Owner, pass: Pass, identifierIn: Identifier): AppliedObject[] {
  const { tree, sources } = pass.context.renderer;
  const { find } = pass.lookup(owner.cluster.name);
  const context: ReleaseContext = { tree, find, locate: (request) => sources.locate(request) };
  const identify = identifierIn(rendering.defaultNamespace);
  const objects = new Map<string, AppliedObject>();
  for (const resource of rendering.resources) {
    const { id, key } = identify(resource.manifest);
    if (!id.name) continue;
    let release: Release | undefined;
    for (const engine of pass.context.engines) release ??= engine.release?.(resource, context);
    const { manifest, origin, assumed } = resource;
    objects.set(key, { manifest, origin, assumed: assumed || owner.assumed, id, key, owner, release });
  }
  return [...objects.values()];
}
