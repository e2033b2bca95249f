import { type Manifest, type Place, type Resource, type Tree, within } from "../../../model/index.js";
import { isList, isMapping, type KeyPath, stringAt, type Value } from "../../../util/index.js";
import { API_VERSION, isOwner, isWholeOwner } from "../kinds.js";
import { documentsWith } from "../search.js";

/** The keys under which the argocd-apps and argo-cd charts take owners, each written without `metadata` and `spec`. */
const CHART_KEYS = new Map([
  ["applications", "Application"],
  ["additionalApplications", "Application"],
  ["applicationsets", "ApplicationSet"],
]);
const MANIFEST_KEYS = ["extraObjects", "extraManifests", "extraDeploy"];
/** A tag wrapped in a Helm tag, so that the chart's own templating lets it through. */
const ESCAPED_TAG = /\{\{ ?(?:`([^`]*)`|\\"(\{\{[^"]*?|\}\})\\") ?\}\}/g;

/** Applications and ApplicationSets in Helm values. The chart that would make them is not read, so they are assumed. */
export function ownersInValues(tree: Tree): Resource[] {
  const owners: Resource[] = [];
  const visit = (value: Value | undefined, place: Place, key: string | number): void => {
    const kind = CHART_KEYS.get(String(key));
    for (const [name, entry] of entriesOf(value)) {
      if (typeof entry !== "object" || entry === null) continue;
      const at = within(place, name);
      const owner = MANIFEST_KEYS.includes(String(key))
        ? fromManifest(entry, at)
        : kind && fromEntry(kind, name, entry, at);
      if (owner && isWholeOwner(owner.manifest)) owners.push(owner);
      else visit(entry, at, name);
    }
  };
  for (const { value, place } of documentsWith(tree, "repoURL")) {
    const inString = MANIFEST_KEYS.includes(String(place.path?.at(-2))) && fromManifest(value, place);
    if (inString && isWholeOwner(inString.manifest)) owners.push(inString);
    else visit(value, place, "");
  }
  return owners;
}

function entriesOf(value: Value | undefined): Iterable<[KeyPath[number], Value | undefined]> {
  return isList(value) ? value.entries() : Object.entries(isMapping(value) ? value : {});
}

function fromManifest(entry: Value, place: Place): Resource | undefined {
  if (!isMapping(entry) || !isOwner(entry)) return undefined;
  const manifest: Manifest = JSON.parse(JSON.stringify(entry).replaceAll(ESCAPED_TAG, "$1$2"));
  return { manifest, origin: { place }, assumed: true };
}

function fromEntry(kind: string, key: string | number, entry: Value, place: Place): Resource | undefined {
  const name = stringAt(entry, "name") ?? key;
  if (!isMapping(entry) || typeof name !== "string") return undefined;
  const { namespace = "argocd", finalizers, additionalAnnotations: annotations, additionalLabels: labels } = entry;
  const metadata = {
    name,
    namespace,
    ...(finalizers && { finalizers }),
    ...(annotations && { annotations }),
    ...(labels && { labels }),
  };
  const template = { resource: { manifest: entry, origin: { place } }, at: [], mirrors: ["spec"] };
  return {
    manifest: { apiVersion: API_VERSION, kind, metadata, spec: entry },
    origin: { place, template },
    assumed: true,
  };
}
