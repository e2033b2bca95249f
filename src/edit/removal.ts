import { type Place, placeKey, type Tree } from "../model/index.js";
import { withFiles } from "../tree/views.js";
import { compareText, groupBy, isList, type KeyPath, RunError, valueAt } from "../util/index.js";
import { splitDocuments } from "../yaml/documents.js";
import { applyEdit, EditRefused } from "../yaml/edit.js";
import { loadYaml, parseYaml } from "../yaml/parse.js";

/** The tree without some documents and list items. A file that is left with no document goes too. */
export function withoutPlaces(tree: Tree, places: readonly Place[]): Tree {
  const distinct = new Map(places.map((place) => [placeKey({ ...place, text: undefined }), place]));
  const files = [...groupBy(distinct.values(), ({ file }) => file)].map(([file, own]) => {
    const text = own.toSorted(lastFirst).reduce(without, tree.read(file));
    const { documents, error } = parseYaml(text, file);
    return [file, error || documents.some((document) => document !== null) ? text : null] as const;
  });
  return withFiles(tree, Object.fromEntries(files));
}

/** The innermost list item that holds a place, if one does. */
export function itemAround(tree: Tree, { file, document = 0, path = [] }: Place): Place | undefined {
  const value = loadYaml(tree, file).documents[document];
  const last = path.findLastIndex((_, depth) => isList(valueAt(value, ...path.slice(0, depth))));
  return last < 0 ? undefined : { file, document, path: path.slice(0, last + 1) };
}

function without(text: string, place: Place): string {
  if (!place.path?.length) {
    const document = splitDocuments(text)[place.document ?? 0];
    if (!document) return text;
    // An empty document of the same height leaves the others their numbers and their lines.
    const empty = `---${document.text.replace(/[^\n]/g, "")}`;
    return text.slice(0, document.offset) + empty + text.slice(document.offset + document.text.length);
  }
  try {
    return applyEdit(text, { op: "remove", at: place });
  } catch (error) {
    if (!(error instanceof EditRefused)) throw error;
    throw new RunError(`Cannot try the removal in ${place.file}, since ${error.message}: edit it and run plan.`);
  }
}

/** Removing an item renumbers those after it. */
function lastFirst(a: Place, b: Place): number {
  const sortable = (path: KeyPath = []): string => path.map((key) => String(key).padStart(9, "0")).join("/");
  return compareText(sortable(b.path), sortable(a.path));
}
