import { enforceLimit, type Tree } from "../../model/index.js";
import { listAt, remember } from "../../util/index.js";
import { parseOnce } from "../../yaml/parse.js";
import { pathOf } from "../context.js";
import { failureOf } from "../failure.js";
import { kustomizationPaths } from "../file-name.js";
import { lookUp, type PathTarget } from "../files/loader.js";
import type { Kustomization } from "../kustomization/fields.js";
import { readKustomization } from "../kustomization/load.js";

interface BuildSize {
  readonly visits: number;
  readonly objects: number;
  readonly depth: number;
}

const NOTHING: BuildSize = { visits: 0, objects: 0, depth: 0 };
const sizes = (): WeakMap<Tree, Map<string, BuildSize>> => new WeakMap();

/**
 * Refuses a build that is over a limit before any of it is built. Overlays that include each other twice double at
 * each level, which counting takes in one step a directory.
 */
export function enforceBuildLimits(tree: Tree, directory: string, top: Kustomization): void {
  const known = remember(tree.memo.table(sizes), tree, () => new Map<string, BuildSize>());
  const measure = (from: string, fields: Kustomization, level: number): BuildSize => {
    const { resources, bases, components, generators, transformers, validators, place } = fields;
    enforceLimit("overlayDepth", level, top.place.file);
    let [visits, objects, depth] = [1, fields.configMapGenerator.length + fields.secretGenerator.length, 0];
    for (const { value } of resources.concat(bases, components, generators, transformers, validators)) {
      const found = lookUp(tree, pathOf(from, value));
      const size = found.kind === "directory" ? measureDirectory(found.path, level + 1) : measureFile(tree, found);
      visits += size.visits;
      objects += size.objects;
      depth = Math.max(depth, size.depth);
    }
    enforceLimit("overlayDepth", depth + 1, place.file);
    enforceLimit("buildVisits", visits, place.file);
    enforceLimit("buildObjects", objects, place.file);
    return { visits, objects, depth: depth + 1 };
  };
  const measureDirectory = (path: string, level: number): BuildSize =>
    remember(known, path, () => {
      // A cycle counts for nothing here, and the build reports it.
      known.set(path, NOTHING);
      const fields = kustomizationIn(tree, path);
      return fields ? measure(path, fields, level) : NOTHING;
    });
  measure(directory, top, 1);
}

function measureFile(tree: Tree, { text, origin }: PathTarget): BuildSize {
  if (text === undefined) return NOTHING;
  const { documents } = parseOnce(tree, text, origin);
  const objects = documents.reduce((sum: number, document) => sum + (listAt(document, "items").length || 1), 0);
  return { ...NOTHING, objects };
}

function kustomizationIn(tree: Tree, directory: string): Kustomization | undefined {
  let fields: Kustomization | undefined;
  for (const path of kustomizationPaths(directory)) {
    const { text, origin } = lookUp(tree, path);
    if (text === undefined) continue;
    failureOf(() => {
      fields = readKustomization(tree, { text, place: { file: origin } }, false).fields;
    });
    break;
  }
  return fields;
}
