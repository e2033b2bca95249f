import { isKustomizationFile, kustomizationsIn } from "../../kustomize/file-name.js";
import {
  type AppliedObject,
  editsOf,
  type FixEdit,
  type Graph,
  inclusionsOf,
  type Owner,
  type Place,
  type Tree,
} from "../../model/index.js";
import type { Entry } from "../../tree/entry-tree.js";
import { memoryEntry } from "../../tree/memory.js";
import { ancestorsOf, isInside, joinPath, parentOf, pathBelow } from "../../tree/paths.js";
import { entryOf, leavesOf, withEntries } from "../../tree/views.js";
import { groupBy, listAt, remember } from "../../util/index.js";
import { loadYaml } from "../../yaml/parse.js";
import { withEdits } from "../edits.js";
import { textWithout } from "./extraction.js";
import { relinked } from "./relink.js";

/** Some objects of an owner's build that are to be built from a directory of their own. */
export interface BuildSplit {
  readonly owner: Owner;
  readonly from: string;
  readonly to: string;
  readonly moving: ReadonlySet<AppliedObject>;
}

/** Whether what comes through a path or a list entry moves, stays, or both. */
type Side = "moves" | "stays" | "both";

const OBJECT_LISTS = ["resources", "bases", "configMapGenerator", "secretGenerator", "generators", "helmCharts"];
const PATCH_LISTS = ["components", "patches", "patchesStrategicMerge", "patchesJson6902"];

/**
 * Moves the files that hold only moving objects, and parts those that hold both kinds. A kustomization above both is
 * copied, so that each side keeps its namespace, labels and patches.
 */
export function withSplitBuilds(graph: Graph, splits: readonly BuildSplit[]): Tree {
  const { tree } = graph;
  const sides = splits.map((split) => new BuildSides(graph, split));
  const moves = new Map(sides.flatMap((it) => it.movedPaths().map((path) => [path, it.mirror(path)] as const)));
  const moved = (path: string): string => {
    const top = [path, ...ancestorsOf(path)].find((it) => moves.has(it));
    return top === undefined ? path : joinPath(moves.get(top) ?? top, pathBelow(top, path));
  };
  const entries = new Map<string, Entry | null>();
  for (const file of [...moves.keys()].flatMap((path) => leavesOf(tree, path))) {
    entries.set(file, null).set(moved(file), entryOf(tree, file));
  }
  const read = graph.owners.flatMap(({ inputs }) => inputs.map(({ file }) => file));
  const kustomizations = [...new Set([...read, ...entries.keys()])].filter(
    (file) => isKustomizationFile(file) && tree.kind(file),
  );
  const edits = kustomizations.flatMap((file) => relinked(tree, file, moved(file), moved));

  for (const side of sides) {
    const inCopy = (path: string): string => (side.mixed.has(path) ? side.mirror(path) : moved(path));
    for (const path of side.mixed) {
      const [list] = kustomizationsIn(tree, path);
      if (list) {
        const copy = joinPath(side.mirror(path), pathBelow(path, list));
        entries.set(copy, entryOf(tree, list));
        edits.push(...relinked(tree, list, copy, inCopy), ...side.partedEntries(list, copy));
      } else {
        const without = (objects: readonly AppliedObject[]): Entry =>
          memoryEntry(textWithout(tree, path, objects) ?? "");
        const { moving, staying } = side.objectsIn(path);
        entries.set(path, without(moving)).set(side.mirror(path), without(staying));
      }
    }
  }
  return withEdits(withEntries(tree, entries), edits);
}

/** Which paths and list entries of one build lead to the moving objects. */
class BuildSides {
  /** The files, and the directories with a kustomization, that hold both kinds. */
  readonly mixed: ReadonlySet<string>;
  readonly #paths = new Map<string, Side>();
  readonly #entries = new Map<string, Side>();

  constructor(
    private readonly graph: Graph,
    private readonly split: BuildSplit,
  ) {
    const { owner, moving, from } = split;
    const namedBy = groupBy(owner.inputs, ({ file }) => file);
    const note = (sides: Map<string, Side>, key: string | undefined, side: Side): void => {
      if (key !== undefined && remember(sides, key, () => side) !== side) sides.set(key, "both");
    };
    const noteOrigin = (origin: Parameters<typeof inclusionsOf>[0] & { place: Place }, side: Side): void => {
      note(this.#entries, entryKey(origin.place), side);
      for (const { place, target } of inclusionsOf(origin)) {
        note(this.#entries, entryKey(place), side);
        note(this.#paths, target, side);
      }
    };
    for (const unknown of owner.unknowns) if (unknown.reason !== "variable") noteOrigin(unknown, "stays");
    for (const object of owner.objects) {
      const side = moving.has(object) ? "moves" : "stays";
      noteOrigin(object.origin, side);
      for (const { place } of editsOf(object)) {
        const named = namedBy.get(place.file)?.filter(({ role }) => role === "patch") ?? [];
        for (const entry of [place, ...named.flatMap((input) => input.place ?? [])])
          note(this.#entries, entryKey(entry), side);
      }
    }
    // Patch files and the inputs of generators follow the entries that name them.
    for (const { file, role, place } of owner.inputs) {
      const isListed = role === "resource" || role === "kustomization";
      if (place && !isListed)
        note(this.#paths, file, this.#entries.get(entryKey(place) ?? "") === "moves" ? "moves" : "stays");
    }
    const inputs = new Set(owner.inputs.filter(({ role }) => role !== "resource").map(({ file }) => file));
    const both = [...this.#paths].filter(([path, side]) => side === "both" && !inputs.has(path)).map(([path]) => path);
    this.mixed = new Set([...both, ...(kustomizationsIn(graph.tree, from).length > 0 ? [from] : [])]);
  }

  /** Where the moving part of a path goes. Outside the owner's directory, which others may share, it goes beside it. */
  mirror(path: string): string {
    const { from, to } = this.split;
    return isInside(path, from) ? joinPath(to, pathBelow(from, path)) : path.replace(/(\.ya?ml)?$/, "-workloads$1");
  }

  /** What moves whole: each path in the owner's directory that nothing needs in its place, with the folders around it. */
  movedPaths(): string[] {
    const { from } = this.split;
    const pinned = [
      ...[...this.#paths].filter(([, side]) => side !== "moves").map(([path]) => path),
      ...this.graph.owners.flatMap(({ sources }) => sources.flatMap(({ directory }) => directory ?? [])),
    ];
    const needed = new Set(pinned.flatMap((path) => [path, ...ancestorsOf(path)]));
    const isInPinned = (path: string): boolean =>
      ancestorsOf(path).some((above) => above !== from && isInside(above, from) && this.#paths.get(above) === "stays");
    const moving = [...this.#paths.keys()].filter(
      (path) => isInside(path, from) && !needed.has(path) && !isInPinned(path),
    );
    const outermost = (path: string): string => (needed.has(parentOf(path)) ? path : outermost(parentOf(path)));
    return [...new Set(moving.map(outermost))];
  }

  objectsIn(file: string): { moving: AppliedObject[]; staying: AppliedObject[] } {
    const { owner, moving } = this.split;
    const all = owner.objects.filter(({ origin }) => origin.place.file === file);
    return { moving: all.filter((it) => moving.has(it)), staying: all.filter((it) => !moving.has(it)) };
  }

  /** Takes out of a kustomization what moves, and out of its copy what stays. */
  partedEntries(file: string, copy: string): FixEdit[] {
    const [document] = loadYaml(this.graph.tree, file).documents;
    return [...OBJECT_LISTS, ...PATCH_LISTS].flatMap((field) => {
      // An entry that gives no object stays. A component that changes none may still be meant for both.
      const fallback = field === "components" ? "both" : "stays";
      const sides = listAt(document, field).map(
        (_, index) => this.#entries.get(entryKey({ file, path: [field, index] }) ?? "") ?? fallback,
      );
      const without = (target: string, side: Side): FixEdit[] => {
        const paths = sides.flatMap((it, index) => (it === side ? [[field, index]] : []));
        const isWhole = paths.length > 0 && paths.length === sides.length;
        return (isWhole ? [[field]] : paths).map((path) => ({ op: "remove", at: { file: target, document: 0, path } }));
      };
      return [...without(file, "moves"), ...without(copy, "stays")];
    });
  }
}

function entryKey({ file, path = [] }: Place): string | undefined {
  return isKustomizationFile(file) && path.length > 1 ? `${file}\0${path[0]}\0${path[1]}` : undefined;
}
