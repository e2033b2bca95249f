import { isKustomizationFile } from "../../kustomize/file-name.js";
import type { Graph, Tree, Unchecked } from "../../model/index.js";
import { isInside } from "../../tree/paths.js";
import { textOf } from "../../tree/text.js";
import { groupBy, listed } from "../../util/index.js";
import type { InventoryHistory } from "../inventory.js";
import type { Sides } from "../sides.js";
import { editOf } from "./files.js";
import { possibleOwners } from "./possible-owners.js";

const YAML_OR_JSON = /\.(?:ya?ml|json)$/;
const HIDDEN = /(?:^|\/)\./;
const OBJECT = /^(?:apiVersion|kind):|(?:^|[{,])\s*"apiVersion":/m;
const VALUES = /(?:^|\/)[^/]*values[^/]*\.ya?ml$/;
/** A file of which a generator may make an Application, so that its removal takes that away. */
const GENERATOR_INPUT = /\/[^/]*(?:config|app)[^/]*\.ya?ml$/;

/** The changed manifests that no owner is seen to read, each under the first thing unseen that could deploy it. */
export function unreadManifests(sides: Sides, history: InventoryHistory): Unchecked[] {
  const [base, head] = [sides.before, sides.head.graph];
  const files = unread([base, head], history.changedFiles).filter(
    (file) => isManifest(base.tree, head.tree, file) && editOf(base.tree, head.tree, file) !== "comments",
  );
  const candidates = files[0] ? possibleOwners(sides, history, files[0]) : [];
  const groups = groupBy(files, (file) => candidates.find(({ reaches }) => reaches?.(file) ?? true));
  return [...groups].flatMap(([candidate, group]) => {
    if (!candidate) return [];
    const { reason, reference, owner, place, hint, explanation } = candidate;
    const risky = group.filter((file) => base.tree.kind(file) && editOf(base.tree, head.tree, file) === "content");
    const names = listed(risky.length > 0 ? risky : group);
    const message = `The change to ${names} was not checked: no owner is seen to read that, but ${explanation}.`;
    return [{ reason, reference, owner, place, message, hint, routine: risky.length === 0 }];
  });
}

function isManifest(base: Tree, head: Tree, file: string): boolean {
  if (isKustomizationFile(file) || VALUES.test(file) || (!head.kind(file) && GENERATOR_INPUT.test(file))) return true;
  return [base, head].some((tree) => OBJECT.test(textOf(tree, file)));
}

function unread(graphs: readonly Graph[], changedFiles: readonly string[]): string[] {
  const files = new Set(changedFiles.filter((file) => YAML_OR_JSON.test(file) && !HIDDEN.test(file)));
  const covered = new Set<string>();
  for (const { resource, inputs, unknowns } of graphs.flatMap(({ owners }) => owners)) {
    files.delete(resource.origin.place.file);
    for (const { file } of inputs) files.delete(file);
    for (const { paths = [] } of unknowns) for (const path of paths) covered.add(path);
    if (files.size === 0) return [];
  }
  return [...files].filter((file) => ![...covered].some((path) => isInside(file, path)));
}
