import { kustomizationsIn } from "../kustomize/file-name.js";
import { type Analysis, graphOf, type Registry } from "../lint/analyse.js";
import { tryPattern } from "../lint/patterns.js";
import { type Graph, type Inclusion, idText, type Owner, type Place, type Tree } from "../model/index.js";
import { joinPath } from "../tree/paths.js";
import { withFiles } from "../tree/views.js";
import { listed, nearMiss, RunError } from "../util/index.js";
import { itemAround, withoutPlaces } from "./removal.js";

/** Each round mends one fault of every build that the removal broke. What is broken after these is reported as such. */
const MOST_ROUNDS = 20;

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
  let head = path === undefined ? withoutPlaces(base, declared) : withFiles(base, { [path]: null });

  // Whoever removes a file also removes the lines that name it. Otherwise the build would fail, and prune nothing.
  const mended: Place[] = [];
  const building = new Set(before.owners.filter((owner) => !owner.failure).map((owner) => owner.key));
  const broken = (): Owner[] =>
    graphOf(registry, head, analysis.settings).owners.filter((owner) => owner.failure && building.has(owner.key));
  const mend = (places: readonly Place[]): boolean => {
    if (places.length > 0) head = withoutPlaces(head, places);
    mended.push(...places);
    return places.length > 0;
  };
  mend(danglingEntries(before, head));
  for (let round = 0; round < MOST_ROUNDS; round++) {
    if (!mend(broken().flatMap((owner) => causeOfFailure(owner, head) ?? []))) break;
  }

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

/** The kustomization entries whose file is gone, or whose directory has lost its kustomization. */
function danglingEntries({ owners, tree }: Graph, head: Tree): Place[] {
  const isGone = (path: string): boolean =>
    tree.kind(path) === "directory"
      ? kustomizationsIn(tree, path).length > 0 && kustomizationsIn(head, path).length === 0
      : tree.kind(path) !== undefined && head.kind(path) === undefined;
  const entries = new Set<Inclusion>();
  for (const owner of owners) {
    for (const outermost of [
      ...owner.objects.map(({ origin }) => origin.via),
      ...owner.unknowns.map(({ via }) => via),
    ]) {
      for (let via = outermost; via; via = via.inner) entries.add(via);
    }
  }
  return [...entries].filter(({ target }) => isGone(target)).flatMap(({ place }) => itemAround(head, place) ?? []);
}

/** The entry that names something gone, or the patch that has lost its target. */
function causeOfFailure({ failure, inputs }: Owner, head: Tree): Place | undefined {
  if (!failure) return undefined;
  const { file, document } = failure.place;
  const isPatch = inputs.some((input) => input.file === file && input.role === "patch");
  return isPatch ? { file, document } : itemAround(head, failure.place);
}
