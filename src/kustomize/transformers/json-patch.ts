import { type Manifest, type Placed, within } from "../../model/index.js";
import { maskPointer } from "../../secrets/index.js";
import {
  isList,
  isMapping,
  isSameValue,
  type KeyPath,
  type Mapping,
  stringAt,
  type Value,
  valueAt,
  withValue,
} from "../../util/index.js";
import { fail, failForAbsent } from "../failure.js";
import { describe } from "../resources/id.js";
import { type BuildResource, changed, revised } from "../resources/resource.js";
import { enforceObjectLimits } from "../resources/size.js";

export type Operation = Placed<Mapping>;

/**
 * RFC 6902 as Go's library applies it, which no library for JavaScript does: `replace` adds a missing key, an index may
 * be negative, and whatever precedes the first slash is ignored.
 */
export function applyOperations(target: BuildResource, operations: readonly Operation[]): BuildResource {
  // The object goes through JSON, which forgets how it was spelt.
  return operations.reduce(applyOperation, revised(target, { documents: [], sharedNodes: [] }));
}

function applyOperation(item: BuildResource, { value: operation, place }: Operation): BuildResource {
  const { manifest } = item;
  const { op, value = null } = operation;
  const pointer = (field: "path" | "from"): string =>
    stringAt(operation, field) ?? fail(`a JSON patch operation has no ${field}`, place);
  const shown = (field: "path" | "from"): string =>
    item.id.kind === "Secret" ? maskPointer(pointer(field)) : pointer(field);
  const absent = (field: "path" | "from"): never =>
    failForAbsent(
      "field",
      `the patch cannot ${op} ${shown(field)}: ${describe(item.id)} has no such field`,
      within(place, field),
      op === "add" ? "Add its parent first, or use a strategic-merge patch." : undefined,
    );
  const locate = (from: Manifest, field: "path" | "from", inserts = false): KeyPath =>
    resolvePointer(from, pointer(field), inserts) ?? absent(field);
  const existing = (field: "path" | "from"): KeyPath => {
    const path = locate(manifest, field);
    return valueAt(manifest, ...path) === undefined ? absent(field) : path;
  };
  const written = (path: KeyPath, after: Manifest): BuildResource => changed(item, after, within(place, "value"), path);
  switch (op) {
    case "add": {
      const path = locate(manifest, "path", true);
      return written(path, inserted(manifest, path, value));
    }
    case "replace": {
      if (pointer("path") === "" && isMapping(value)) return written([], value);
      const path = locate(manifest, "path");
      return written(path, withValue(manifest, path, value));
    }
    case "remove":
      return changed(item, withValue(manifest, existing("path"), undefined), place);
    case "move": {
      const from = existing("from");
      const rest = withValue(manifest, from, undefined);
      return changed(item, inserted(rest, locate(rest, "path", true), valueAt(manifest, ...from) ?? null), place);
    }
    case "copy": {
      const copied = valueAt(manifest, ...locate(manifest, "from")) ?? null;
      const after = inserted(manifest, locate(manifest, "path", true), copied);
      enforceObjectLimits(after, place.file);
      return changed(item, after, place);
    }
    case "test": {
      const found = pointer("path") === "" ? manifest : valueAt(manifest, ...locate(manifest, "path"));
      if (isSameValue(found ?? null, value)) return item;
      return failForAbsent("field", `the patch's test of ${shown("path")} fails on ${describe(item.id)}`, place);
    }
    default:
      return fail("op must be add, remove, replace, move, copy or test", within(place, "op"));
  }
}

/** The path of a pointer whose parent exists. Only the last key of a mapping may be missing. */
function resolvePointer(manifest: Manifest, pointer: string, inserts: boolean): KeyPath | undefined {
  const parts = pointer.split("/").slice(1);
  const path: (string | number)[] = [];
  let node: Value | undefined = manifest;
  for (const [depth, part] of parts.entries()) {
    let key: string | number = part.includes("~") ? part.replaceAll("~1", "/").replaceAll("~0", "~") : part;
    if (isList(node)) {
      const grows = inserts && depth === parts.length - 1;
      const length = node.length + Number(grows);
      if (!/^[-+]?\d+$/.test(part) && !(grows && part === "-")) return undefined;
      const index = part === "-" ? -1 : Number(part);
      key = index < 0 ? index + length : index;
      if (key < 0 || key >= length) return undefined;
    } else if (!isMapping(node)) return undefined;
    path.push(key);
    node = valueAt(node, key);
  }
  return path.length > 0 ? path : undefined;
}

function inserted(manifest: Manifest, path: KeyPath, value: Value): Manifest {
  const parentPath = path.slice(0, -1);
  const parent = valueAt(manifest, ...parentPath);
  if (!isList(parent)) return withValue(manifest, path, value);
  return withValue(manifest, parentPath, parent.toSpliced(Number(path.at(-1)), 0, value));
}
