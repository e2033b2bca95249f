import { build } from "../../../kustomize/build.js";
import type { Manifest, Origin, Placed, Resource } from "../../../model/index.js";
import { memoryTree } from "../../../tree/memory.js";
import type { Mapping, Memo, Value } from "../../../util/index.js";
import { KUSTOMIZE_GROUP } from "../api.js";

/** The Kustomization that bootstrap and the operator both make. It shares its name with its source. */
export function syncKustomization(metadata: Mapping, sourceKind: string, spec: Mapping): Manifest {
  return {
    apiVersion: `${KUSTOMIZE_GROUP}/v1`,
    kind: "Kustomization",
    metadata,
    spec: { interval: "10m0s", prune: true, sourceRef: { kind: sourceKind, name: metadata.name }, ...spec },
  };
}

/** An object that is in no file, after those patches that apply to it. The others are for Flux's controllers. */
export function patched(manifest: Manifest, origin: Origin, patches: readonly Placed<Value>[], memo: Memo): Resource {
  let resource: Resource = { manifest, origin };
  for (const patch of patches) {
    const tree = memoryTree({ "sync.yaml": JSON.stringify(resource.manifest) }, memo);
    const [result] = build(tree, ".", { scanned: ["sync.yaml"], overrides: { patches: [patch] } }).resources;
    if (!result?.origin.edit) continue;
    const { mirrors, place } = result.origin.edit;
    const edit = { before: resource.manifest, after: result.manifest, place, mirrors, previous: resource.origin.edit };
    resource = { manifest: result.manifest, origin: { ...origin, edit } };
  }
  return resource;
}
