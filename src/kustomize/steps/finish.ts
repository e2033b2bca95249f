import { annotationOf } from "../../kubernetes/manifest.js";
import { type Manifest, placeOf } from "../../model/index.js";
import { mappingAt, valueAt, withValue } from "../../util/index.js";
import type { BuildContext } from "../context.js";
import { fail } from "../failure.js";
import type { Kustomization } from "../kustomization/fields.js";
import { type BuildResource, revised } from "../resources/resource.js";
import { isAsWritten, textsAt } from "../resources/spelling.js";
import { addHashes } from "../transformers/hash.js";
import { addPairs } from "../transformers/labels.js";
import { fixNameReferences } from "../transformers/name-references.js";
import { resolveVariables } from "../transformers/vars.js";

const LOCAL_CONFIG = "config.kubernetes.io/local-config";
const ANNOTATIONS = ["metadata", "annotations"];

/** Annotations that kustomize takes for its own and never prints. */
const INTERNAL =
  /^(?:(?:internal\.)?config\.kubernetes\.io\/(?:path|index)|config\.k8s\.io\/id|config\.kubernetes\.io\/origin|alpha\.config\.kubernetes\.io\/transformations|internal\.config\.kubernetes\.io\/(?:id|seqindent))$/;

/** What happens once, at the top of a build. */
export function finish(context: BuildContext, { place, buildMetadata, sortOptions }: Kustomization): void {
  const { items, config, removed } = context.state;
  addHashes(items);
  fixNameReferences(items, config.nameReference);
  resolveVariables(context);
  for (const slot of items.slots) {
    const { manifest, resource } = slot.item;
    if (valueAt(manifest, ...ANNOTATIONS, LOCAL_CONFIG) === undefined) continue;
    if (annotationOf(manifest, LOCAL_CONFIG) === "false") continue;
    items.remove(slot);
    removed.push({ resource, place: placeOf(resource, ...ANNOTATIONS, LOCAL_CONFIG) });
  }
  items.assertDistinct(place);
  for (const { item } of items.slots) if (item.flaw) fail(item.flaw.message, item.flaw.place, item.flaw);
  if (sortOptions && !["fifo", "legacy"].includes(sortOptions.order)) {
    fail("sortOptions.order must be fifo or legacy", sortOptions.place);
  }
  for (const option of buildMetadata) {
    if (option.value !== "managedByLabel") continue;
    const value = { "app.kubernetes.io/managed-by": "kustomize-v5.8.1" };
    addPairs(items, { value, place: option.place }, [{ path: "metadata/labels", create: true }]);
  }
  items.update((item) => {
    const manifest = withTextAnnotations(item);
    // No edit is recorded: each annotation is still written where it was.
    return manifest === item.manifest ? item : revised(item, { resource: { ...item.resource, manifest } });
  });
}

/** The manifest with each annotation a string, and with no empty `annotations`. */
function withTextAnnotations(item: BuildResource): Manifest {
  const { manifest } = item;
  if (valueAt(manifest, ...ANNOTATIONS) === undefined) return manifest;
  const given = mappingAt(manifest, ...ANNOTATIONS) ?? {};
  const keys = Object.keys(given);
  if (keys.length > 0 && keys.every((key) => isAsWritten(given[key]) && !INTERNAL.test(key))) return manifest;
  const kept = Object.entries(textsAt(item, ANNOTATIONS)).filter(([key]) => !INTERNAL.test(key));
  if (kept.length === 0) return withValue(manifest, ANNOTATIONS, undefined);
  const same = kept.length === keys.length && kept.every(([key, text]) => given[key] === text);
  return same ? manifest : withValue(manifest, ANNOTATIONS, Object.fromEntries(kept));
}
