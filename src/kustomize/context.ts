import {
  type Dropped,
  enforceLimit,
  type Inclusion,
  type Input,
  type KsopsGenerator,
  type Place,
  type Placed,
  type RenderedChart,
  type Resource,
  type Unknown,
} from "../model/index.js";
import { baseName, isInside, joinPath, leavesRoot, parentOf } from "../tree/paths.js";
import { type KeyPath, nearMiss } from "../util/index.js";
import type { TransformerConfig } from "./config/defaults.js";
import { BuildError, fail } from "./failure.js";
import { findRemote } from "./files/find-remote.js";
import { FileLoader, type PathTarget, type YamlText } from "./files/loader.js";
import { type EntryNeed, isRemote, remoteIdentity, remoteTarget } from "./files/remote.js";
import type { Var } from "./kustomization/fields.js";
import type { BuildOptions } from "./options.js";
import type { BuildResource } from "./resources/resource.js";
import { ResourceMap } from "./resources/resource-map.js";
import type { OpenApiSchema } from "./transformers/merge-keys.js";

/** The options that hold for every directory of a build. */
export interface BuildMode extends Pick<BuildOptions, "rootOnly" | "ksops" | "charts" | "remotes"> {
  /** The `openapi` schema that the build met before this directory. */
  readonly schema?: OpenApiSchema;
  /** The annotations that the top kustomization asks for, with the directory from which their paths count. */
  readonly buildMetadata?: { readonly directory: string; readonly annotations: readonly string[] };
}

/** What a kustomization and its Components have gathered so far. */
export interface Accumulator {
  items: ResourceMap;
  config: TransformerConfig;
  schema?: OpenApiSchema;
  /** Something that cannot be seen, such as a remote Component, may have changed the items. */
  altered: boolean;
  readonly vars: Map<string, Var>;
  /** Every directory entered. */
  readonly directories: Set<string>;
  readonly unknowns: Unknown[];
  readonly dropped: Dropped[];
  readonly removed: { readonly resource: Resource; readonly place: Place }[];
  readonly inputs: Input[];
  readonly ksops: KsopsGenerator[];
  readonly secretValues: Set<string>;
  readonly charts: RenderedChart[];
}

export function newAccumulator(config: TransformerConfig, schema?: OpenApiSchema): Accumulator {
  return {
    items: new ResourceMap(),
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
    charts: [],
  };
}

/** All that the steps of one kustomization read and write. */
export interface BuildContext {
  readonly loader: FileLoader;
  readonly mode: BuildMode;
  readonly state: Accumulator;
  readonly directory: string;
  /** The remote Components that led here. */
  readonly remoteComponents?: readonly string[];
  /** Puts an inclusion under the `components` entries that led here. */
  readonly via: (inner?: Inclusion) => Inclusion | undefined;
}

export interface InputFile extends YamlText {
  bytes(): Buffer;
}

export function addUnknown(context: BuildContext, unknown: Unknown): void {
  const via = context.via({ place: unknown.place, target: unknown.reference });
  context.state.unknowns.push({ ...unknown, via });
}

/** Records a value that is copied out of an object, if that object keeps it secret. */
export function noteCopy({ state }: BuildContext, from: BuildResource, [field]: KeyPath, text: string): void {
  if (from.id.kind === "Secret" && (field === "data" || field === "stringData") && text) state.secretValues.add(text);
}

/** Runs one step, and passes over its failure if an unknown could supply what the step missed. */
export function attempt({ state }: Pick<BuildContext, "state">, step: () => void): void {
  try {
    step();
  } catch (error) {
    const absence = error instanceof BuildError ? error.absence : undefined;
    if (!(absence === "object" ? state.unknowns.length > 0 : absence === "field" && state.altered)) throw error;
  }
}

export function pathOf(directory: string, reference: string): string {
  return reference.startsWith("/") ? ".." : joinPath(directory, reference);
}

/** An entry that names a file or a directory. */
export interface PathEntry extends Placed<string> {
  /** What messages call it, if it may be a secret rather than a path. */
  readonly masked?: string;
}

/** The file or directory that an entry names. What cannot be seen is recorded as an unknown. */
export function resolveEntry(
  context: BuildContext,
  entry: PathEntry,
  needs: EntryNeed = "either",
): PathTarget | undefined {
  const { value, masked, place } = entry;
  const reference = masked ?? value;
  if (!value) fail("an entry is empty", place);
  const found = context.loader.find(pathOf(context.directory, value));
  if (found.kind === "file" || found.kind === "directory") return found;
  if (isRemote(value)) return resolveRemote(context, entry, needs);
  if (found.kind === "submodule") {
    addUnknown(context, { reason: "submodule", reference, identity: found.origin, place, paths: [found.origin] });
  } else if (found.kind === "outside") {
    const hint = "It lies outside the root; --root can name a directory that holds it.";
    const climbs = !value.startsWith("/") && leavesRoot(joinPath(context.directory, value));
    addUnknown(context, { reason: "outside-root", reference, place, hint, climbs });
  } else {
    const remedy = context.loader.tree.omission?.(found.path);
    if (remedy) fail(`${reference} is in git, but not in the source's artifact`, place, { remedy });
    const meant = nearMiss(baseName(found.path), context.loader.tree.list(parentOf(found.path)).map(baseName));
    const otherwise = masked && "Name a file here, or move key=value to literals.";
    fail(`${masked ? `the file of ${masked}` : value} does not exist`, place, {
      remedy: meant ? `Did you mean ${meant}?` : otherwise,
    });
  }
  return undefined;
}

function resolveRemote(
  context: BuildContext,
  { value, masked, place }: PathEntry,
  needs: EntryNeed,
): PathTarget | undefined {
  const { loader, mode, state } = context;
  const reference = masked ?? value;
  const identity = remoteIdentity(reference);
  // What may be a secret is sent nowhere.
  const found = mode.remotes && !masked ? findRemote(remoteTarget(value, needs), loader, mode.remotes) : undefined;
  if (!found || "hint" in found) {
    addUnknown(context, { reason: "remote-base", reference, identity, place, hint: found?.hint });
    return undefined;
  }
  state.inputs.push({ file: found.origin, role: "other", place, external: found.remote && { identity } });
  enforceLimit("buildVisits", state.inputs.length, place.file);
  if (found.kind === "missing")
    fail(`${found.origin} does not exist`, place, { remedy: "Check its path and its ref." });
  return found;
}

/** The context of a directory that an entry names. Kustomize reads a clone with the load restrictor on (`newLoaderAtGitClone`). */
export function enter(context: BuildContext, { path: directory, remote }: PathTarget): BuildContext {
  if (!remote) return { ...context, directory };
  return { ...context, directory, loader: new FileLoader(remote), mode: { ...context.mode, rootOnly: true } };
}

/** Reads a file that a transformer or generator needs. Without it, the items may differ from the real ones. */
export function readFile(context: BuildContext, entry: PathEntry, role: Input["role"]): InputFile | undefined {
  const found = resolveEntry(context, entry, "file");
  if (found?.kind === "directory") fail(`${entry.value} is a directory, where a file is needed`, entry.place);
  const file = found && openFile(context, found, entry, role);
  if (!file) context.state.altered = true;
  return file;
}

export function openFile(
  context: BuildContext,
  found: PathTarget,
  entry: Placed<string>,
  role: Input["role"],
): InputFile | undefined {
  const { path, origin, text, remote } = found;
  if (context.mode.rootOnly && !remote && !isInside(path, context.directory)) {
    fail(`${entry.value} lies outside the directory of its kustomization`, entry.place, {
      remedy: "Move it there, include its directory instead, or build with --load-restrictor LoadRestrictionsNone.",
    });
  }
  context.state.inputs.push({ file: origin, role, place: entry.place });
  const bytes = (): Buffer => (remote ? Buffer.from(remote.bytes(path)) : context.loader.bytes(path));
  const isData = role === "configMapGenerator" || role === "secretGenerator";
  if (text !== undefined && (isData || !text.includes("\0"))) return { text, place: { file: origin }, bytes };
  const hint = text === undefined ? "The file cannot be read." : "It is not UTF-8 (UTF-16, as PowerShell writes it?).";
  addUnknown(context, { reason: "unreadable-file", reference: origin, place: entry.place, hint, paths: [origin] });
  // Kustomize looks for separators before it decodes, so it reads only the first document of UTF-16.
  if (role === "resource" && text?.includes("\n\0-\0-\0-")) {
    context.state.dropped.push({ cause: "encoding", place: { file: origin }, name: origin });
  }
  return undefined;
}
