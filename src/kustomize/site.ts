import type { Dropped, Inclusion, Input, KsopsGenerator, Place, Placed, Resource, Unknown } from "../model/index.js";
import { baseName, isInside, joinPath, leavesRoot, parentOf } from "../tree/paths.js";
import { type KeyPath, nearMiss } from "../util/index.js";
import type { Config } from "./default-config.js";
import { fail, Stop } from "./failure.js";
import type { Variable } from "./fields.js";
import type { Item } from "./item.js";
import { Items } from "./items.js";
import type { Schema } from "./openapi.js";
import type { BuildOptions } from "./options.js";
import type { Found, Reader } from "./reader.js";
import { isRemote, remoteIdentity } from "./remote.js";

/** The options that hold for every directory of a build. */
export interface Mode extends Pick<BuildOptions, "rootOnly" | "ksops"> {
  /** The `openapi` schema that the build met before this directory. */
  readonly schema?: Schema;
}

/** What a kustomization and its Components have gathered so far. */
export interface State {
  items: Items;
  config: Config;
  schema?: Schema;
  /** Something that cannot be seen, such as a remote Component, may have changed the items. */
  altered: boolean;
  readonly vars: Map<string, Variable>;
  /** Every directory entered. */
  readonly directories: Set<string>;
  readonly unknowns: Unknown[];
  readonly dropped: Dropped[];
  readonly removed: { readonly resource: Resource; readonly place: Place }[];
  readonly inputs: Input[];
  readonly ksops: KsopsGenerator[];
  readonly secretValues: Set<string>;
}

export function newState(config: Config, schema?: Schema): State {
  return {
    items: new Items(),
    config,
    schema,
    altered: false,
    vars: new Map(),
    directories: new Set(),
    unknowns: [],
    dropped: [],
    removed: [],
    inputs: [],
    ksops: [],
    secretValues: new Set(),
  };
}

/** A kustomization at work. */
export interface Site {
  readonly reader: Reader;
  readonly mode: Mode;
  readonly state: State;
  readonly directory: string;
  /** Puts an inclusion under the `components` entries that led here. */
  readonly via: (inner?: Inclusion) => Inclusion | undefined;
}

/** YAML text, from a file or from a string in one. */
export interface Source {
  readonly text: string;
  readonly place: Place;
  readonly inline?: boolean;
}

export interface File extends Source {
  /** In the tree. */
  readonly path: string;
}

export function addUnknown(site: Site, unknown: Unknown): void {
  const via = site.via({ place: unknown.place, target: unknown.reference });
  site.state.unknowns.push({ ...unknown, via });
}

/** Records a value that is copied out of an object, if that object keeps it secret. */
export function noteCopy({ state }: Site, from: Item, [field]: KeyPath, text: string): void {
  if (from.id.kind === "Secret" && (field === "data" || field === "stringData") && text) state.secretValues.add(text);
}

/** Runs one step, and passes over its failure if an unknown could supply what the step missed. */
export function attempt({ state }: Pick<Site, "state">, step: () => void): void {
  try {
    step();
  } catch (error) {
    const absence = error instanceof Stop ? error.absence : undefined;
    if (!(absence === "object" ? state.unknowns.length > 0 : absence === "field" && state.altered)) throw error;
  }
}

export function pathOf(directory: string, reference: string): string {
  return reference.startsWith("/") ? ".." : joinPath(directory, reference);
}

/** The file or directory that an entry names. What cannot be seen is recorded as an unknown. */
export function resolveEntry(site: Site, { value: reference, place }: Placed<string>): Found | undefined {
  if (!reference) fail("an entry is empty", place);
  const found = site.reader.find(pathOf(site.directory, reference));
  if (found.kind === "file" || found.kind === "directory") return found;
  if (isRemote(reference)) {
    addUnknown(site, { reason: "remote-base", reference, identity: remoteIdentity(reference), place });
  } else if (found.kind === "submodule") {
    addUnknown(site, { reason: "submodule", reference, identity: found.origin, place, paths: [found.origin] });
  } else if (found.kind === "outside") {
    const hint = "It lies outside the root; --root can name a directory that holds it.";
    const climbs = !reference.startsWith("/") && leavesRoot(joinPath(site.directory, reference));
    addUnknown(site, { reason: "outside-root", reference, place, hint, climbs });
  } else {
    const remedy = site.reader.tree.omission?.(found.path);
    if (remedy) fail(`${reference} is in git, but not in the source's artifact`, place, { remedy });
    const meant = nearMiss(baseName(found.path), site.reader.tree.list(parentOf(found.path)).map(baseName));
    fail(`${reference} does not exist`, place, { remedy: meant && `Did you mean ${meant}?` });
  }
  return undefined;
}

/** Reads a file that a transformer or generator needs. Without it, the items may differ from the real ones. */
export function readFile(site: Site, entry: Placed<string>, role: Input["role"]): File | undefined {
  const found = resolveEntry(site, entry);
  if (found?.kind === "directory") fail(`${entry.value} is a directory, where a file is needed`, entry.place);
  const file = found && openFile(site, found, entry, role);
  if (!file) site.state.altered = true;
  return file;
}

export function openFile(site: Site, found: Found, entry: Placed<string>, role: Input["role"]): File | undefined {
  const { path, origin, text } = found;
  if (site.mode.rootOnly && !isInside(path, site.directory)) {
    fail(`${entry.value} lies outside the directory of its kustomization`, entry.place, {
      remedy: "Move it there, include its directory instead, or build with --load-restrictor LoadRestrictionsNone.",
    });
  }
  site.state.inputs.push({ file: origin, role, place: entry.place });
  const isData = role === "configMapGenerator" || role === "secretGenerator";
  if (text !== undefined && (isData || !text.includes("\0"))) return { path, text, place: { file: origin } };
  const hint = text === undefined ? "The file cannot be read." : "It is not UTF-8 (UTF-16, as PowerShell writes it?).";
  addUnknown(site, { reason: "unreadable-file", reference: origin, place: entry.place, hint, paths: [origin] });
  // Kustomize looks for separators before it decodes, so it reads only the first document of UTF-16.
  if (role === "resource" && text?.includes("\n\0-\0-\0-")) {
    site.state.dropped.push({ cause: "encoding", place: { file: origin }, name: origin });
  }
  return undefined;
}
