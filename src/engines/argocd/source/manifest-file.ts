import { apiVersionOf, kindOf, nameOf } from "../../../kubernetes/manifest.js";
import { isKustomizationFile } from "../../../kustomize/file-name.js";
import {
  type Build,
  type Dropped,
  EMPTY_BUILD,
  type Failure,
  type Manifest,
  type Place,
  type Resource,
  type Tree,
  within,
} from "../../../model/index.js";
import { isList, isMapping, stringAt, type Value } from "../../../util/index.js";
import { loadYaml, parseOnce, type YamlError } from "../../../yaml/parse.js";

const SKIP_REMEDY = "move it out of the path, or leave it out with directory.exclude";

/** What directory mode makes of one YAML or JSON file. */
export function readManifestFile(tree: Tree, path: string): Build {
  const file = tree.origin(path);
  const { documents, error } = loadYaml(tree, path, "kubernetes");
  if (error && error.cause !== "syntax") {
    return { ...EMPTY_BUILD, unknowns: [{ reason: "unreadable-file", reference: file, place: { file } }] };
  }
  const text = tree.read(path);
  const hasKind = (value: Value | undefined): boolean => isMapping(value) && kindOf(value) !== "";
  const bad = documents.findIndex((document) => document !== null && !hasKind(document));
  if (!error && bad < 0) {
    return { ...EMPTY_BUILD, resources: documents.flatMap((value, document) => objectsIn(value, { file, document })) };
  }
  // Argo CD gives up quietly only on YAML that has yielded no object and does not look like a manifest.
  const before = error ? firstDocuments(tree, file, text, error) : documents.slice(0, bad);
  const looksLikeManifest = ["apiVersion:", "kind:", "metadata:"].every((word) => text.includes(word));
  const place: Place = error ? { file, line: error.line, column: error.column } : { file, document: bad };
  if (file.endsWith(".json") || before.some(hasKind) || looksLikeManifest) {
    const message = error ? `${file} does not parse: ${error.message}` : `${file} holds a document with no kind`;
    return { ...EMPTY_BUILD, failure: { message, place, remedy: `Mend the file, ${SKIP_REMEDY}.` } };
  }
  const lost = error
    ? /^apiVersion\s*:/im.test(text) && /^(kind|metadata)\s*:/im.test(text)
    : documents.some(isMeantAsObject);
  const dropped: Dropped[] = lost && !isKustomizationFile(file) ? [{ cause: "broken-file", place, name: file }] : [];
  return { ...EMPTY_BUILD, dropped };
}

/** The documents that end before a syntax error. */
function firstDocuments(tree: Tree, file: string, text: string, { line }: YamlError): readonly Value[] {
  const lines = text.split("\n").slice(0, line - 1);
  const end = lines.findLastIndex((content) => content.startsWith("---"));
  return end < 0 ? [] : parseOnce(tree, lines.slice(0, end).join("\n"), file, "kubernetes").documents;
}

function isMeantAsObject(document: Value): boolean {
  const keys = isMapping(document) ? Object.keys(document).map((key) => key.toLowerCase()) : [];
  return keys.includes("apiversion") && keys.includes("metadata");
}

/** Anything with a list of `items` is expanded, whatever its kind. */
export function objectsIn(document: Value, place: Place): Resource[] {
  if (!isMapping(document)) return [];
  const { items } = document;
  if (items === null && kindOf(document).endsWith("List")) return [];
  if (!isList(items)) return [{ manifest: document, origin: { place } }];
  return items.flatMap((item, index) => objectsIn(item, within(place, "items", index)));
}

/** Why an object fails the dry run, which stops the sync before it prunes anything. */
export function refusal({ manifest, origin: { place } }: Resource): Failure | undefined {
  const lacking = !apiVersionOf(manifest) ? "apiVersion" : !hasName(manifest) && "name";
  if (!lacking) return undefined;
  const message = `the ${kindOf(manifest) || "object"} in ${place.file} has no ${lacking}, so it cannot be applied`;
  return { message, place, remedy: `If it is a manifest, give it one. If not, ${SKIP_REMEDY}.` };
}

function hasName(manifest: Manifest): boolean {
  return nameOf(manifest) !== "" || stringAt(manifest, "metadata", "generateName") !== undefined;
}
