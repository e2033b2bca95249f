import { type Place, type Tree, type ValueLayer, within } from "../model/index.js";
import { isSopsText } from "../secrets/index.js";
import { textOf } from "../tree/text.js";
import { isMapping, type KeyPath, type Mapping, valueAt, withValue } from "../util/index.js";
import { parseOnce } from "../yaml/parse.js";
import { mergeValues } from "./values.js";

/** Values that are written as YAML text, in a file or in a string. */
export function textLayer(tree: Tree, text: string, placeOf: ValueLayer["placeOf"]): ValueLayer {
  const { documents, error } = parseOnce(tree, text, placeOf().file, "kubernetes");
  // Helm merges all documents (`pkg/chart/v2/loader/load.go`, `LoadValues`).
  const values = documents.filter(isMapping).reduce<Mapping>(mergeValues, {});
  if (error || documents.some((document) => document !== null && !isMapping(document)))
    return { values, placeOf, unread: text };
  // SOPS leaves the keys readable.
  const isEncrypted = isSopsText(text) && valueAt(values, "sops") !== undefined;
  return isEncrypted ? { values: withValue(values, ["sops"], undefined), placeOf, secret: true } : { values, placeOf };
}

export function fileLayer(tree: Tree, file: string): ValueLayer {
  const place = { file: tree.origin(file), document: 0 };
  const placeOf = (...path: KeyPath): Place => within(place, ...path);
  const text = textOf(tree, file);
  return text === "" && tree.size(file) > 3
    ? { values: {}, placeOf, unread: tree.id(file) }
    : textLayer(tree, text, placeOf);
}

/** Values of which nothing can be seen. `name` changes when they are known to. */
export function unreadLayer(name: string, place: Place): ValueLayer {
  return { values: {}, placeOf: () => place, unread: name };
}
