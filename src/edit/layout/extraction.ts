import type { Graph, Place, Resource, Tree } from "../../model/index.js";
import { withFiles } from "../../tree/views.js";
import { groupBy } from "../../util/index.js";
import { splitDocuments } from "../../yaml/documents.js";
import { EditRefused } from "../../yaml/edit.js";
import { parseYaml } from "../../yaml/parse.js";
import { withoutReferences } from "../dangling.js";
import { exactText, withEdits } from "../edits.js";

/** The text of those documents of a file that pass a test, as they are written. Null if none holds anything. */
export function documentsText(tree: Tree, file: string, test: (document: number) => boolean): string | null {
  const text = splitDocuments(exactText(tree, file))
    .filter((_, index) => test(index))
    .map((document) => document.text)
    .join("");
  return parseYaml(text.replace(/^\uFEFF/, ""), file).documents.some((document) => document !== null) ? text : null;
}

/** The text of a file without the declarations of these objects, be they documents or items of a List. */
export function textWithout(tree: Tree, file: string, objects: readonly Resource[]): string | null {
  const places = objects.map(declarationOf);
  const items = places.filter(({ path }) => path?.length);
  const documents = new Set(places.filter(({ path }) => !path?.length).map(({ document = 0 }) => document));
  const edited = withEdits(
    tree,
    items.map((at) => ({ op: "remove", at })),
  );
  return documentsText(edited, file, (index) => !documents.has(index));
}

/** The document or List item that is all of an object's declaration. */
export function declarationOf({ origin: { place, generator, template, chart } }: Resource): Place {
  if (generator || template || chart) throw new EditRefused(`an object in ${place.file} is generated`);
  return place;
}

/** The tree without the declarations of these objects, and without the entries and patches that then name nothing. */
export function withoutObjects(graph: Graph, objects: readonly Resource[], graphOf: (tree: Tree) => Graph): Tree {
  const files = [...groupBy(objects, ({ origin }) => origin.place.file)].map(
    ([file, own]) => [file, textWithout(graph.tree, file, own)] as const,
  );
  return withoutReferences(graph, withFiles(graph.tree, Object.fromEntries(files)), graphOf).tree;
}
