import type { Graph, Resource, Tree } from "../../model/index.js";
import { withFiles } from "../../tree/views.js";
import { groupBy } from "../../util/index.js";
import { splitDocuments } from "../../yaml/documents.js";
import { EditRefused } from "../../yaml/edit.js";
import { parseYaml } from "../../yaml/parse.js";
import { withoutReferences } from "../dangling.js";
import { exactText } from "../edits.js";

/** The text of those documents of a file that pass a test, as they are written. Null if none holds anything. */
export function documentsText(tree: Tree, file: string, test: (document: number) => boolean): string | null {
  const text = splitDocuments(exactText(tree, file))
    .filter((_, index) => test(index))
    .map((document) => document.text)
    .join("");
  return parseYaml(text.replace(/^\uFEFF/, ""), file).documents.some((document) => document !== null) ? text : null;
}

/** The number of the document that is all of an object's declaration. */
export function documentOf({ origin: { place, generator, template } }: Resource): number {
  if (generator || template || place.path?.length)
    throw new EditRefused(`an object in ${place.file} is no document of its own`);
  return place.document ?? 0;
}

/** The tree without the declarations of these objects, and without the entries and patches that then name nothing. */
export function withoutObjects(graph: Graph, objects: readonly Resource[], graphOf: (tree: Tree) => Graph): Tree {
  const files = [...groupBy(objects, ({ origin }) => origin.place.file)].map(([file, own]) => {
    const taken = new Set(own.map(documentOf));
    return [file, documentsText(graph.tree, file, (index) => !taken.has(index))] as const;
  });
  return withoutReferences(graph, withFiles(graph.tree, Object.fromEntries(files)), graphOf).tree;
}
