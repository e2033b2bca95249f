import { kustomizationsIn } from "../../../kustomize/file-name.js";
import type { Placed, Root, Tree } from "../../../model/index.js";
import { baseName, joinPath, parentOf } from "../../../tree/paths.js";
import { isMapping, listAt, stringAt, type Value } from "../../../util/index.js";
import { loadYaml } from "../../../yaml/parse.js";
import { isGenerated, isSyncFile, rootOf } from "./found.js";
import { patched, syncKustomization } from "./generated.js";

/** Sync files that hold only comments, or no longer parse. Bootstrap names the root after their directory. */
export function stubRoots(tree: Tree): Root[] {
  return tree.files.filter(isSyncFile).flatMap((file) => {
    const directory = parentOf(file);
    const { documents, error } = loadYaml(tree, file);
    if (directory === "." || (error && !isGenerated(tree, file)) || documents.some((document) => document !== null))
      return [];
    const name = baseName(directory);
    const manifest = syncKustomization({ name, namespace: name }, "GitRepository", {
      path: `./${parentOf(directory)}`,
    });
    const resource = patched(manifest, { place: { file, line: 1 } }, patchesIn(tree, directory), tree.memo);
    return rootOf("stub", { resource, top: "." });
  });
}

/** The patches of the kustomization beside the stub, with those in files made inline. */
function patchesIn(tree: Tree, directory: string): Placed<Value>[] {
  return kustomizationsIn(tree, directory).flatMap((file) =>
    listAt(loadYaml(tree, file, "kubernetes").documents[0], "patches").flatMap((entry, index) => {
      const place = { file, document: 0, path: ["patches", index] };
      const path = stringAt(entry, "path");
      if (path === undefined || !isMapping(entry)) return { value: entry, place };
      const patchFile = joinPath(directory, path);
      if (loadYaml(tree, patchFile).error) return [];
      return { value: { patch: tree.read(patchFile), ...(entry.target && { target: entry.target }) }, place };
    }),
  );
}
