import type { Dropped, Place, Tree } from "../../model/index.js";
import { baseName } from "../../tree/paths.js";
import { isList, isMapping, listAt, remember, valueAt } from "../../util/index.js";
import { type BuildContext, openFile } from "../context.js";
import { fail } from "../failure.js";
import { kustomizationPaths } from "../file-name.js";
import { parseSource } from "../files/documents.js";
import type { YamlText } from "../files/loader.js";
import { repeatedLists } from "../files/repeated-keys.js";
import type { Leniency } from "./decode.js";
import { type Kustomization, kustomization } from "./fields.js";

const API_VERSIONS = new Map([
  ["Kustomization", "kustomize.config.k8s.io/v1beta1"],
  ["Component", "kustomize.config.k8s.io/v1alpha1"],
]);

interface Read {
  readonly fields: Kustomization;
  readonly dropped: readonly Dropped[];
}

/** The kustomization of the context's directory, which the entry at `place` asks for. Undefined if it is an unknown. */
export function loadKustomization(context: BuildContext, place: Place, lenient = false): Kustomization | undefined {
  const { loader, directory, state } = context;
  const files = kustomizationPaths(directory).map((path) => loader.find(path));
  const [found, second] = files.filter(({ kind }) => kind === "file");
  if (!found) fail(`${loader.tree.origin(directory)} has no kustomization.yaml`, place);
  if (second) {
    const message = `${loader.tree.origin(directory)} has both ${baseName(found.path)} and ${baseName(second.path)}`;
    fail(message, { file: second.origin }, { other: { file: found.origin }, remedy: "Keep one of them." });
  }
  const file = openFile(context, found, { value: found.origin, place }, "kustomization");
  if (!file) return undefined;
  const { fields, dropped } = readKustomization(loader.tree, file, lenient);
  state.dropped.push(...dropped);
  return fields;
}

const reads = (): Map<string, Map<string, Read>> => new Map();

export function readKustomization(tree: Tree, source: YamlText, lenient: boolean): Read {
  const { file } = source.place;
  const versions = remember(tree.memo.table(reads), `${lenient} ${file}`, () => new Map());
  return remember(versions, source.text, () => {
    const { documents, repeatedKey } = parseSource(tree, source, "kubernetes");
    const dropped = repeatedKey ? repeatedLists(source) : [];
    const [document] = documents;
    const dropKey: Leniency = (key) => {
      // A note, or a holder of anchors, was never meant to be read.
      const isMeant =
        key.suggestion !== undefined || (isList(valueAt(document, key.name)) && !/^(?:x-|[._])/.test(key.name));
      if (key.place.path?.length === 1 && isMeant) dropped.push({ cause: "unknown-key", ...key });
    };
    const bare = listAt(document, "patches").findIndex((entry) => typeof entry === "string");
    if (bare >= 0) {
      fail(
        "an entry of patches is a bare path, which kustomize 5 refuses",
        { file, document: 0, path: ["patches", bare] },
        { remedy: "Write path: before it.", sinceKustomize5: true },
      );
    }
    const fields = kustomization(document, { file, document: 0 }, lenient ? dropKey : undefined);
    const says = ([key, value]: [string, unknown]): boolean =>
      value !== null && value !== "" && !/^(?:kind|apiVersion)$/i.test(key);
    if (!lenient && !(isMapping(document) && Object.entries(document).some(says))) {
      fail(
        `${file} is empty, which kustomize refuses`,
        { file },
        { remedy: "To build nothing, write resources: [].", sinceKustomize5: true },
      );
    }
    checkType(fields);
    return { fields, dropped };
  });
}

function checkType({ kind, apiVersion }: Kustomization): void {
  const name = kind.value || "Kustomization";
  const expected = API_VERSIONS.get(name);
  if (!expected) fail("kind must be Kustomization or Component", kind.place);
  if (apiVersion.value && apiVersion.value !== expected) {
    fail(`the apiVersion of a ${name} must be ${expected}`, apiVersion.place);
  }
}
