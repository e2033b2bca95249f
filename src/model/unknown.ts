import { type KeyPath, type Mapping, type Value, valueAt } from "../util/value.js";
import type { Failure } from "./failure.js";
import type { ObjectId } from "./identity.js";
import type { Place, Placed } from "./place.js";
import { type Inclusion, placeOf, type Resource } from "./resource.js";

export type UnknownReason =
  | "remote-base"
  | "helm-chart"
  | "plugin"
  | "jsonnet"
  | "external-source"
  | "pinned-source"
  | "submodule"
  | "outside-root"
  | "unresolved-path"
  | "generator"
  | "template"
  | "encrypted"
  | "unreadable-file"
  | "variable"
  | "build-failure";

/** Something that an owner applies, or may apply, and that cannot be seen from the repository. */
export interface Unknown {
  readonly reason: UnknownReason;
  /** As the user wrote it: a URL, a chart, a variable. */
  readonly reference: string;
  /** The reference without its version or `ref`, by which two revisions' unknowns cancel out. Default: the reference. */
  readonly identity?: string;
  /** By field name, what names its objects: a namespace, a prefix, a template. If one changes, they are all made anew. */
  readonly naming?: Readonly<Record<string, Placed<string>>>;
  /** The objects that patches take out of it. A name that the patch leaves open is `*`. */
  readonly deleted?: readonly Placed<ObjectId>[];
  readonly place: Place;
  /** What would make it known, if that is not what usually does. */
  readonly hint?: string;
  /** Repository files and directories that it reads, so that a change to them cannot be planned. */
  readonly paths?: readonly string[];
  /** It may also deploy any file that no owner is seen to read, as a chart that makes Applications does. */
  readonly reachesAll?: boolean;
  /** It leaves the root by its own `../`, not as an absolute path or through a symlink. */
  readonly climbs?: boolean;
  /** The name of a plugin that may only be running `kustomize build`. */
  readonly plugin?: string;
  /** It is a selector that matches nothing in the repository, so it stands only for what is made outside. */
  readonly selectsNothing?: boolean;
  /** Why the build that would stand in for it fails. */
  readonly standInFailure?: Failure;
  readonly via?: Inclusion;
  /** By field name, whatever else decides its objects: a version, a tag or ref, a release name, post-renderers. */
  readonly parameters?: UnknownParameters;
  /** For a chart: its `values.yaml` if the repository holds that, then the values that it is given. */
  readonly values?: readonly ValueLayer[];
}

/** A field that is not set has no entry. */
export type UnknownParameters = Readonly<Record<string, Placed<Value>>>;

/** One source of a chart's values: a file, inline values, a ConfigMap, a `--set`. */
export interface ValueLayer {
  readonly values: Mapping;
  /** The place that last set a key, be it in a patch. With no path, the layer itself. */
  placeOf(...path: KeyPath): Place;
  /** The numbers that `--set` gives, which a template sees as integers where all others are floats. */
  readonly integers?: readonly KeyPath[];
  /** It comes from a Secret or an encrypted file, so no output may show its values. */
  readonly secret?: boolean;
  /** Set if it may hold more than `values` shows. The text is for comparing only: it changes when the layer does. */
  readonly unread?: string;
}

/** A copy with some fields replaced. A spread would read the values of a chart, which are read only on demand. */
export function withFields(unknown: Unknown, fields: Partial<Unknown>): Unknown {
  const { getOwnPropertyDescriptors: fieldsOf } = Object;
  return Object.defineProperties({} as Unknown, { ...fieldsOf(unknown), ...fieldsOf(fields) });
}

export function withParameters(unknown: Unknown, parameters: UnknownParameters): Unknown {
  return withFields(unknown, { parameters: { ...unknown.parameters, ...parameters } });
}

/** Those of the named fields under `at` that a resource sets, as parameters. */
export function parametersAt(resource: Resource, at: KeyPath, fields: readonly string[]): UnknownParameters {
  const entries = fields.flatMap((field) => {
    const value = valueAt(resource.manifest, ...at, field) ?? undefined;
    return value === undefined ? [] : [[field, { value, place: placeOf(resource, ...at, field) }] as const];
  });
  return Object.fromEntries(entries);
}

const HINTS: Readonly<Record<UnknownReason, string>> = {
  "remote-base": "Keep a copy of it in the repository.",
  "helm-chart": "Run with --fetch to download it.",
  plugin: "Plugins are never run. Commit its output as YAML to have it checked.",
  jsonnet: "Jsonnet is not evaluated. Commit its output as YAML to have it checked.",
  "external-source": "Name a checkout of it with --source URL=DIR.",
  "pinned-source": "Run with --fetch to download it.",
  submodule: "Submodules are not read. Name that repository by its URL, so that it can be fetched.",
  "outside-root": "Nothing above the root is read: name a wider one with --root.",
  "unresolved-path": "Give the variables or labels that its path holds under `clusters` in the config.",
  generator: "Commit what it generates to have it checked.",
  template: "Give what the template reads under `clusters`, or under a root's `variables`, in the config.",
  encrypted: "Encrypt only its data, so that its kind and name can be read.",
  "unreadable-file": "Save it as plain YAML in UTF-8.",
  variable: "Give its value under `variables` in the config.",
  "build-failure": "Mend the build.",
};

/** The one thing that would make an unknown known. */
export function hintOf({ reason, hint }: Pick<Unknown, "reason" | "hint">): string {
  return hint ?? HINTS[reason];
}

/** An unresolved variable leaves a value open; every other unknown may stand for whole objects. */
export function hidesObjects({ reason }: Unknown): boolean {
  return reason !== "variable";
}
