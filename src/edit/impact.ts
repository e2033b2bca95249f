import { type Analysis, graphOf, type Registry } from "../lint/analyse.js";
import { tryPattern } from "../lint/patterns.js";
import { type Graph, idText, type Place } from "../model/index.js";
import { joinPath } from "../tree/paths.js";
import { withFiles } from "../tree/views.js";
import { listed, nearMiss, RunError } from "../util/index.js";
import { withoutReferences } from "./dangling.js";
import { withoutPlaces } from "./removal.js";

/** What to remove. */
export interface RemovalTarget {
  /** A path or an object's pattern, as the user wrote it. */
  readonly text: string;
  /** That text as a path from the current directory, seen from the root. */
  readonly path: string;
  readonly isOnDisk: boolean;
}

/** The run's analysis, turned into that of a change which removes a file, a directory or an object. */
export function impactOf(target: RemovalTarget, registry: Registry, analysis: Analysis): Analysis {
  const base = analysis.head;
  const before = graphOf(registry, base, analysis.settings);
  const path = [target.path, joinPath(target.text)].find((one) => base.kind(one));
  const declared = path === undefined ? declarationsOf(target, before) : [];
  const without = path === undefined ? withoutPlaces(base, declared) : withFiles(base, { [path]: null });

  const { tree: head, mended } = withoutReferences(before, without, (tree) =>
    graphOf(registry, tree, analysis.settings),
  );

  const removed = path ?? `${target.text} from ${listed(declared.map(({ file }) => file))}`;
  const also = mended.length > 0 ? `, with what refers to it in ${listed(mended.map(({ file }) => file))}` : "";
  const notes = [`This is the plan for removing ${removed}${also}. No file was changed.`, ...(analysis.notes ?? [])];
  return { ...analysis, head, comparison: { base }, within: ".", notes };
}

function declarationsOf({ text: target, isOnDisk }: RemovalTarget, { owners, roots, tree }: Graph): Place[] {
  if (isOnDisk) throw new RunError(`${target} lies outside the root, or holds nothing that git would commit.`);
  const matches = tryPattern(target);
  const all = [
    ...roots.map(({ id, home, resource }) => ({ id, cluster: home.name, origin: resource.origin })),
    ...owners.flatMap(({ cluster, objects }) =>
      objects.map(({ id, origin }) => ({ id, cluster: cluster.name, origin })),
    ),
  ];
  const found = all.filter(({ id, cluster }) => matches?.(id, cluster));
  if (found.length === 0) {
    const names = all.flatMap(({ id }) => [idText(id), `${id.kind}/${id.name}`]);
    const near = nearMiss(target, [...names, ...tree.files]);
    const hint = near ? `did you mean ${near}?` : "name a path, or an object as Kind/[namespace/]name.";
    throw new RunError(`${target} is no file, directory or deployed object: ${hint}`);
  }
  return found.map(({ id, origin: { place, template, generator } }) => {
    if (!template && generator !== "helm" && tree.kind(place.file) === "file") return place;
    throw new RunError(
      `${idText(id)} is generated from ${place.file}: name what generates it, or edit that and run plan.`,
    );
  });
}
