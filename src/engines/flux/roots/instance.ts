import { mergeValues } from "../../../helm/index.js";
import { isUnresolvedText, type Manifest, type Origin, placeOf, type Root, type Tree } from "../../../model/index.js";
import { type Mapping, valueAt } from "../../../util/index.js";
import { KUSTOMIZE_GROUP, SOURCE_GROUP, VERSION_LABEL } from "../api.js";
import { artifactPath } from "../source/artifact.js";
import { instanceSpec } from "../spec.js";
import { rootOf, topsFor } from "./found.js";
import { patched, syncKustomization } from "./generated.js";
import { findInstances, type Instance } from "./instance-values.js";

type Sync = ReturnType<typeof instanceSpec>["sync"];

/** The roots that the Flux Operator makes from `sync`. One has no `source` if its path is not in this repository. */
export function instanceRoots(tree: Tree): Root[] {
  const seen = new Set<string>();
  return findInstances(tree).flatMap((instance) => {
    // What a release has used, maybe under an overlay's path, is no instance of its own.
    const places = instance.layers.map(({ resource: { origin } }) => `${origin.place.file}\0${origin.place.document}`);
    const isUsed = instance.loose && places.some((place) => seen.has(place));
    for (const place of places) seen.add(place);
    return (!isUsed && instanceRoot(tree, instance)) || [];
  });
}

function instanceRoot(tree: Tree, { namespace, layers }: Instance): Root | undefined {
  const { sync, distribution, kustomize } = instanceSpec({
    spec: layers.map(({ spec }) => spec).reduce(mergeValues, {}),
  });
  const lastToSet = (...path: string[]) => layers.findLast(({ spec }) => valueAt(spec, ...path) !== undefined);
  const layer = lastToSet("sync", "path") ?? lastToSet("sync");
  if (!layer || !sync.url) return undefined;

  const at = [...layer.at, "sync"];
  const origin: Origin = {
    place: placeOf(layer.resource, ...at),
    template: { resource: layer.resource, at, mirrors: ["spec"] },
  };
  const patcher = lastToSet("kustomize", "patches") ?? layer;
  const patches = kustomize.patches.map((value, index) => ({
    value,
    place: placeOf(patcher.resource, ...patcher.at, "kustomize", "patches", index),
  }));
  const metadata = {
    name: sync.name || namespace,
    namespace,
    labels: { [VERSION_LABEL]: String(distribution.version ?? "2.x") },
    annotations: { [`${KUSTOMIZE_GROUP}/prune`]: "Disabled", [`${KUSTOMIZE_GROUP}/ssa`]: "Ignore" },
  };
  const { kind = "GitRepository", path = "" } = sync;
  const resource = patched(syncKustomization(metadata, kind, { path }), origin, patches, tree.memo);
  const source = patched(syncSource(kind, metadata, sync), origin, patches, tree.memo);

  const made = { generated: true, patches: placeOf(patcher.resource, ...patcher.at, "kustomize", "patches") };
  const [top] = isUnresolvedText(path) ? [] : topsFor(tree, origin.place.file, artifactPath(path));
  if (top !== undefined) return { ...rootOf("instance", { resource, source, top }), ...made };
  return { kind: "instance", ...made, resource, cluster: artifactPath(path), companions: [source] };
}

function syncSource(kind: string, metadata: Mapping, { url = "", ref = "" }: Sync): Manifest {
  const spec =
    kind === "Bucket"
      ? { endpoint: url, bucketName: ref }
      : { url, ref: ref ? { [kind === "OCIRepository" ? "tag" : "name"]: ref } : {} };
  return { apiVersion: `${SOURCE_GROUP}/v1`, kind, metadata, spec };
}
