import { annotationOf } from "../../kubernetes/manifest.js";
import { type Manifest, placeOf } from "../../model/index.js";
import { mappingAt, valueAt, withValue } from "../../util/index.js";
import type { BuildContext } from "../context.js";
import { fail } from "../failure.js";
import type { Kustomization } from "../kustomization/fields.js";
import { PREVIOUS_IDS } from "../resources/previous-ids.js";
import { type BuildResource, revised } from "../resources/resource.js";
import { isAsWritten, textsAt } from "../resources/spelling.js";
import { addHashes } from "../transformers/hash.js";
import { addPairs } from "../transformers/labels.js";
import { fixNameReferences } from "../transformers/name-references.js";
import { resolveVariables } from "../transformers/vars.js";
import { ORIGIN, TRANSFORMATIONS } from "./build-metadata.js";

const LOCAL_CONFIG = "config.kubernetes.io/local-config";
const ANNOTATIONS = ["metadata", "annotations"];

/** Annotations that kustomize takes for its own, and prints only if `buildMetadata` asks for them. */
const INTERNAL = [
  ...["path", "index"].map((name) => `config.kubernetes.io/${name}`),
  ...["path", "index", "id", "seqindent"].map((name) => `internal.config.kubernetes.io/${name}`),
  "config.k8s.io/id",
  ...PREVIOUS_IDS,
  ORIGIN,
  TRANSFORMATIONS,
];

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
  const stripped = new Set(INTERNAL.filter((key) => !context.mode.buildMetadata?.annotations.includes(key)));
  items.update((item) => {
    const manifest = withTextAnnotations(item, stripped);
    // No edit is recorded: each annotation is still written where it was.
    return manifest === item.manifest ? item : revised(item, { resource: { ...item.resource, manifest } });
  });
}

/** The manifest with each annotation a string, and with no empty `annotations`. */
function withTextAnnotations(item: BuildResource, stripped: ReadonlySet<string>): Manifest {
  const { manifest } = item;
  if (valueAt(manifest, ...ANNOTATIONS) === undefined) return manifest;
  const given = mappingAt(manifest, ...ANNOTATIONS) ?? {};
  const keys = Object.keys(given);
  if (keys.length > 0 && keys.every((key) => isAsWritten(given[key]) && !stripped.has(key))) return manifest;
  const kept = Object.entries(textsAt(item, ANNOTATIONS)).filter(([key]) => !stripped.has(key));
  if (kept.length === 0) return withValue(manifest, ANNOTATIONS, undefined);
  const same = kept.length === keys.length && kept.every(([key, text]) => given[key] === text);
  return same ? manifest : withValue(manifest, ANNOTATIONS, Object.fromEntries(kept));
}
