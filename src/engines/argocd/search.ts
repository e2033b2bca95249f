import { type Place, type Placed, type Tree, within } from "../../model/index.js";
import { manifestsWith } from "../../tree/search.js";
import { forEachLeaf, remember, type Value } from "../../util/index.js";
import { loadYaml, parseOnce } from "../../yaml/parse.js";

const searches = (): WeakMap<Tree, Map<string, unknown>> => new WeakMap();

/** A result that depends on the tree alone, worked out once. */
export function oncePerTree<T>(tree: Tree, key: string, compute: () => T): T {
  return remember(
    remember(tree.memo.table(searches), tree, () => new Map()),
    key,
    compute,
  ) as T;
}

export function yamlFilesWith(tree: Tree, needle: string): string[] {
  return manifestsWith(tree, needle).filter((file) => /\.ya?ml$/.test(file));
}

/** The documents of the files that mention `needle`, and the YAML inside their strings, such as a patch or Helm values. */
export function documentsWith(tree: Tree, needle: string): Placed<Value>[] {
  const found: Placed<Value>[] = [];
  const add = (value: Value, place: Place): void => {
    found.push({ value, place });
    forEachLeaf(value, (leaf, path) => {
      if (path.length === 0 || typeof leaf !== "string" || !leaf.includes("\n") || !leaf.includes(needle)) return;
      for (const inner of parseOnce(tree, leaf, place.file).documents) add(inner, within(place, ...path));
    });
  };
  for (const file of yamlFilesWith(tree, needle)) {
    for (const [document, value] of loadYaml(tree, file).documents.entries()) add(value, { file, document });
  }
  return found;
}
