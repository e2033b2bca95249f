import { namespaceOf } from "../../../kubernetes/manifest.js";
import { placeOf, type Resource, type Tree } from "../../../model/index.js";
import { joinPath } from "../../../tree/paths.js";
import { sourceSpec } from "../spec.js";
import { artifactPath, type Resolve, type SourceArtifact, unknownsAt } from "./artifact.js";
import { assemble, Staging } from "./staging.js";
import { type SourceFilter, sourceView } from "./view.js";

/** A GitRepository's own files, with the artifacts of its `include` copied in before the ignore rules apply. */
export function withIncludes(tree: Tree, selection: SourceFilter, source: Resource, resolve: Resolve): SourceArtifact {
  const includes = sourceSpec(source.manifest).include.map(({ repository, fromPath, toPath }, index) => {
    const from = artifactPath(fromPath);
    const asker = {
      namespace: namespaceOf(source.manifest),
      path: from,
      place: placeOf(source, "spec", "include", index),
    };
    const artifact = resolve({ kind: "GitRepository", name: repository.name }, asker);
    return { from, to: artifactPath(toPath || repository.name), artifact };
  });
  const unseen = includes.flatMap(({ from, to, artifact }) =>
    unknownsAt(artifact, from).map((unknown) => ({ directory: to, unknown })),
  );

  const trees = [tree, ...includes.map(({ artifact }) => artifact.tree)];
  const merged = assemble(tree.memo, trees, [selection.directory, includes.map(({ from, to }) => [from, to])], () => {
    const staging = new Staging(tree.memo);
    staging.copy(tree, selection.directory, ".");
    for (const { from, to, artifact } of includes) if (artifact.tree?.kind(from)) staging.copy(artifact.tree, from, to);
    return staging.tree();
  });
  const sparse = selection.sparse.length > 0 ? [...selection.sparse, ...includes.map(({ to }) => joinPath(to))] : [];
  return { tree: sourceView(merged, { ...selection, directory: ".", sparse }), unseen };
}
