import {
  type AppliedObject,
  type Graph,
  idText,
  type Manifest,
  type Owner,
  placeKey,
  type Tree,
} from "../../model/index.js";
import { joinPath } from "../../tree/paths.js";
import { withFiles } from "../../tree/views.js";
import { groupBy, isSameValue, listAt, listed, mappingAt, remember } from "../../util/index.js";
import { loadYaml } from "../../yaml/parse.js";
import { placeEdits, type Wanted } from "../migrate/placement.js";
import { NoSafeWay } from "../migrate/planner.js";
import { declarationOf, documentsText, withoutObjects } from "./extraction.js";
import { manifestText } from "./listing.js";
import {
  type DirectoryChoice,
  newDirectory,
  newName,
  ownerLike,
  sourcePath,
  specFields,
  withOwner,
} from "./new-owner.js";

const NAME = "namespaces";

/** Gives these Namespaces an owner of their own on each cluster, which their old owners wait for. */
export function withNamespaceOwners(
  graph: Graph,
  flagged: readonly AppliedObject[],
  choice: DirectoryChoice,
  graphOf: (tree: Tree) => Graph,
): Tree {
  // A declaration that several owners share leaves them all.
  const declarations = new Set(flagged.map(({ origin }) => placeKey(origin.place)));
  const namespaces = graph.objects.filter(({ origin }) => declarations.has(placeKey(origin.place)));
  let tree = withoutObjects(graph, namespaces, graphOf);
  const dependencies: Wanted[] = [];
  const names = new Map<string, string[]>();
  for (const group of groupBy(namespaces, (it) => `${hostOf(it).key}\0${it.owner.cluster.name}`).values()) {
    const [first] = group;
    const host = hostOf(first);
    const to = newDirectory(host, NAME, choice, (path) => tree.kind(path) !== undefined);
    const isFlux = first.owner.engine === "flux";
    const added = remember(names, host.home.name, () => []);
    const name = newName(isFlux ? host : first.owner, NAME, added);
    added.push(name);
    const manifest = isFlux ? kustomizationFor(host, first.owner, name, to) : applicationFor(first.owner, name, to);
    const files = group.map((namespace) => [
      joinPath(to, `${namespace.id.name}.yaml`),
      namespaceText(graph.tree, namespace),
    ]);
    tree = withFiles(withOwner(tree, host, manifest, to), Object.fromEntries(files));
    for (const subject of new Set(group.flatMap(dependentsOf))) {
      const value = [{ name, ...(subject.id.namespace !== host.id.namespace && { namespace: host.id.namespace }) }];
      dependencies.push({ subject, edit: { op: "append", path: ["spec", "dependsOn"], value } });
    }
  }
  const placed = placeEdits({ ...graph, tree }, dependencies, graphOf);
  if (!Array.isArray(placed)) return placed;
  throw new NoSafeWay([
    `No file can give ${listed(placed.map(({ subject }) => idText(subject.id)))} a dependsOn. Move its Namespace by hand.`,
  ]);
}

/** A fallback is the child of a root that is outside the repository. */
export function isLiveRoot({ root }: Owner): boolean {
  return root !== undefined && root.kind !== "fallback";
}

/** The Kustomizations that must wait for a Namespace once it has left its owner. A root waits for none of its children. */
function dependentsOf({ id, owner }: AppliedObject): Owner[] {
  const usesIt = ({ objects }: Owner): boolean =>
    objects.some((object) => object.id.namespace === id.name || object.release?.targetNamespace.value === id.name);
  return (owner.root ? owner.children.filter(usesIt) : [owner]).filter((it) => it.id.kind === "Kustomization");
}

/** The owner that will apply the new one: Flux's root, or the Application above the old one. */
function hostOf({ id, owner }: AppliedObject): Owner {
  if (owner.engine === "flux" && isLiveRoot(owner)) return owner;
  const above: Owner[] = [];
  for (let next = owner.parent; next; next = next.parent)
    if (next.sources[0]?.directory !== undefined) above.push(next);
  const host = owner.engine === "flux" ? above.findLast(({ id: { kind } }) => kind === "Kustomization") : above[0];
  if (host) return host;
  throw new NoSafeWay([
    `Nothing in this repository applies ${owner.name}, so nothing could apply a new owner for ${idText(id)}. Guard the Namespace with gitops-lint --fix instead.`,
  ]);
}

/** It does not prune, so that no later slip in it can take a Namespace. */
function kustomizationFor(host: Owner, old: Owner, name: string, directory: string): Manifest {
  const path = `./${sourcePath(host, directory)}`;
  return ownerLike(
    host,
    { name },
    {
      path,
      prune: false,
      ...specFields(host, ["interval", "sourceRef", "serviceAccountName"]),
      ...specFields(old, ["kubeConfig"]),
    },
  );
}

/** Argo CD has no dependencies, so the new Application syncs in an earlier wave. It neither prunes nor cascades. */
function applicationFor(old: Owner, name: string, directory: string): Manifest {
  const { manifest } = old.resource;
  const sources = [
    mappingAt(manifest, "spec", "source"),
    ...listAt(manifest, "spec", "sources").map((it) => mappingAt(it)),
  ];
  const { repoURL, targetRevision } = sources.find((source) => source?.path === old.sources[0]?.path) ?? {};
  const { server, name: cluster } = mappingAt(manifest, "spec", "destination") ?? {};
  const spec = {
    ...specFields(old, ["project"]),
    source: { repoURL, targetRevision, path: sourcePath(old, directory) },
    destination: { server, name: cluster },
    syncPolicy: { automated: { prune: false } },
  };
  return ownerLike(old, { name, annotations: { "argocd.argoproj.io/sync-wave": "-10" } }, spec);
}

/** As it is written, with its comments, unless the build changes it. */
function namespaceText(tree: Tree, namespace: AppliedObject): string {
  const { manifest, id } = namespace;
  const { file, document = 0 } = declarationOf(namespace);
  if (JSON.stringify(manifest).includes("${")) {
    throw new NoSafeWay([
      `${idText(id)} holds a variable that is not in the repository. Guard it with gitops-lint --fix instead.`,
    ]);
  }
  const isAsWritten = isSameValue(loadYaml(tree, file).documents[document], manifest);
  return (isAsWritten && documentsText(tree, file, (index) => index === document)) || manifestText(manifest);
}
