import { nameOf } from "../../../kubernetes/manifest.js";
import {
  isUnresolvedText,
  type Manifest,
  type Place,
  type Resource,
  type Settings,
  type Tree,
  within,
} from "../../../model/index.js";
import { fixedPart, isExamplePath, joinPath } from "../../../tree/paths.js";
import {
  isList,
  isMapping,
  isNamedAs,
  type KeyPath,
  listAt,
  normaliseUrl,
  stringAt,
  type Value,
  valueAt,
} from "../../../util/index.js";
import { API_VERSION, isApplicationSet, isOwner, isWholeOwner } from "../kinds.js";
import { readSource } from "../schema.js";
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

/**
 * Applications and ApplicationSets in Helm values. The chart that would make them is not read, so one is assumed
 * unless it deploys a path of this repository.
 */
export function ownersInValues(tree: Tree, settings: Settings): Resource[] {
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
  return owners.map((owner) => ({ ...owner, assumed: owner.assumed || !isReal(owner, tree, settings) }));
}

function isReal({ manifest, origin }: Resource, tree: Tree, settings: Settings): boolean {
  const isSwitchedOff = valueAt(manifest, "spec", "enabled") === false;
  if (isSwitchedOff || isExamplePath(origin.place.file) || isUnresolvedText(nameOf(manifest))) return false;
  const spec = isApplicationSet(manifest) ? valueAt(manifest, "spec", "template", "spec") : manifest.spec;
  return [valueAt(spec, "source"), ...listAt(spec, "sources")].map(readSource).some(({ repoURL, path }) => {
    const top = topOf(repoURL, settings);
    const [directory] = path === "." ? [path] : fixedPart(path, isUnresolvedText);
    return top !== undefined && directory !== undefined && tree.kind(joinPath(top, directory)) === "directory";
  });
}

/** Where a URL starts in this repository, if the config or a remote names it. A fork's remote has the same name. */
function topOf(url: string, { sources, remotes }: Settings): string | undefined {
  const configured = sources.find((source) => normaliseUrl(source.url) === normaliseUrl(url));
  if (configured) return configured.external ? undefined : (configured.path ?? ".");
  return isNamedAs(url, remotes) ? "." : undefined;
}

function entriesOf(value: Value | undefined): Iterable<[KeyPath[number], Value | undefined]> {
  return isList(value) ? value.entries() : Object.entries(isMapping(value) ? value : {});
}

function fromManifest(entry: Value, place: Place): Resource | undefined {
  if (!isMapping(entry) || !isOwner(entry)) return undefined;
  const text = JSON.stringify(entry);
  const manifest: Manifest = JSON.parse(text.replaceAll(ESCAPED_TAG, "$1$2"));
  // The chart fills in any tag that is not escaped, so the real object is not the one that is written.
  return { manifest, origin: { place }, assumed: text.replaceAll(ESCAPED_TAG, "").includes("{{") };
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
  };
}
