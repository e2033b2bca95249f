import { stringify } from "yaml";
import { kustomizationsIn } from "../../kustomize/file-name.js";
import type { Manifest, Owner, Tree } from "../../model/index.js";
import { baseName, joinPath, parentOf } from "../../tree/paths.js";
import { withFiles } from "../../tree/views.js";
import { withEdits } from "../edits.js";
import { linkFrom } from "./relink.js";

export function manifestText(manifest: Manifest): string {
  return stringify(manifest, { aliasDuplicateObjects: false, lineWidth: 0, version: "1.1" });
}

/** Writes down what an owner's scan finds, so that nothing which is added to its directory is applied. */
export function withScanListed(tree: Tree, { sources: [source], objects }: Owner): Tree {
  const directory = source?.directory ?? ".";
  if (kustomizationsIn(tree, directory).length > 0) return tree;
  const found = new Set(objects.flatMap(({ origin }) => origin.via?.target ?? []));
  const resources = [...found].filter((path) => tree.kind(path)).map((path) => linkFrom(directory, path));
  const text = manifestText({ apiVersion: "kustomize.config.k8s.io/v1beta1", kind: "Kustomization", resources });
  return withFiles(tree, { [joinPath(directory, "kustomization.yaml")]: text });
}

/** The tree with a new manifest file, which the kustomization of its directory lists if there is one. */
export function withManifest(tree: Tree, file: string, text: string): Tree {
  const lists = kustomizationsIn(tree, parentOf(file));
  return withEdits(
    withFiles(tree, { [file]: text }),
    lists.map((list) => ({
      op: "append",
      at: { file: list, document: 0, path: ["resources"] },
      value: baseName(file),
    })),
  );
}

/** The first of `name`, `name-2` and so on that is free. */
export function freeName(name: string, isTaken: (name: string) => boolean): string {
  let [free, number] = [name, 1];
  while (isTaken(free)) free = `${name}-${++number}`;
  return free;
}
