import { annotationOf, kindOf, nameOf, namespaceOf } from "../../../kubernetes/manifest.js";
import { type Lookup, type Placed, placeOf, type Resource } from "../../../model/index.js";
import { isCiphertext, isSopsText } from "../../../secrets/index.js";
import { type KeyPath, mappingAt, type Value, valueAt } from "../../../util/index.js";
import { KUSTOMIZE_GROUP, markerPath, OPERATOR_GROUP } from "../api.js";
import type { VariableProblem } from "../details.js";
import type { KustomizationSpec } from "../spec.js";

/** A defined variable. Its value is absent if it is encrypted. */
export interface PostBuildVariable {
  readonly value?: string;
  readonly secret: boolean;
  /** `Kind/name` of the object that defines it, if it is not inline. */
  readonly from?: string;
  /** For an encrypted one: its text as it is stored, which changes when its value does. */
  readonly ciphertext?: Placed<Value>;
}

export interface Variables {
  readonly defined: ReadonlyMap<string, PostBuildVariable>;
  /** `Kind/name` of the sources that are not in the repository, which may define any other variable. */
  readonly unseen: readonly string[];
  readonly problems: readonly VariableProblem[];
}

const VALID_NAME = /^[_A-Za-z][_A-Za-z0-9]*$/;

/** The variables of a Kustomization, or undefined if substitution does not run. Later sources win, then inline ones. */
export function loadVariables(
  owner: Resource,
  { substitute, substituteFrom, substituteStrategy }: KustomizationSpec["postBuild"],
  find: Lookup["find"],
  configured: Readonly<Record<string, string>> = {},
): Variables | undefined {
  const defined = new Map<string, PostBuildVariable>();
  const unseen: string[] = [];
  const problems: VariableProblem[] = [];
  const define = (resource: Resource, path: KeyPath, name: string, variable: PostBuildVariable): void => {
    defined.set(name, variable);
    if (!VALID_NAME.test(name)) problems.push({ cause: "name", name, place: placeOf(resource, ...path, name) });
  };

  for (const { kind, name } of substituteFrom) {
    const source = original(find(kind, namespaceOf(owner.manifest), name), find);
    const from = `${kind}/${name}`;
    if (!source || isFilledElsewhere(source)) unseen.push(from);
    if (!source) continue;
    for (const { field, key, value } of dataOf(source)) {
      const stored = (): Placed<Value> => ({
        value: valueAt(source.manifest, field, key) ?? null,
        place: placeOf(source, field, key),
      });
      const ciphertext = value === undefined ? stored() : undefined;
      define(source, [field], key, { value: oneLine(value), ciphertext, secret: kind === "Secret", from });
    }
  }
  // The config speaks only for what cannot be read.
  for (const [name, value] of Object.entries(configured)) {
    const known = defined.get(name);
    if (known ? known.value === undefined : unseen.length > 0) defined.set(name, { value, secret: false });
  }
  for (const [name, value] of Object.entries(substitute)) {
    define(owner, ["spec", "postBuild", "substitute"], name, { value: oneLine(plainText(value)), secret: false });
  }
  const runs = defined.size > 0 || unseen.length > 0 || substituteStrategy === "Always";
  return runs ? { defined, unseen, problems } : undefined;
}

/** The Flux Operator fills an object from the one that its `copyFrom` annotation names. */
export function original(source: Resource | undefined, find: Lookup["find"]): Resource | undefined {
  const [namespace, name] = (source && annotationOf(source.manifest, `${OPERATOR_GROUP}/copyFrom`))?.split("/") ?? [];
  return source && namespace && name ? find(kindOf(source.manifest), namespace, name) : source;
}

/** An empty shell is for a replicator to fill, and an `ssa` marker leaves room for keys that others add. */
export function isFilledElsewhere(source: Resource): boolean {
  const isShared = ["merge", "ifnotpresent", "ignore"].some((policy) =>
    markerPath(source.manifest, `${KUSTOMIZE_GROUP}/ssa`, policy),
  );
  return isShared || source.assumed === true || dataOf(source).length === 0;
}

/** The entries of a ConfigMap or a Secret as the cluster would serve them, with no value where it is encrypted. */
export function dataOf({ manifest }: Resource): { field: string; key: string; value?: string }[] {
  const isSecret = kindOf(manifest) === "Secret";
  return (isSecret ? ["data", "stringData"] : ["data"]).flatMap((field) =>
    Object.entries(mappingAt(manifest, field) ?? {}).map(([key, stored]) => {
      const text = plainText(stored);
      const isEncoded = isSecret && field === "data" && text !== undefined && !text.includes("${");
      return { field, key, value: isEncoded ? plainText(Buffer.from(text, "base64").toString()) : text };
    }),
  );
}

/** Finds an object among those of one build. */
export function findAmong(resources: readonly Resource[]): Lookup["find"] {
  return (kind, namespace, name) =>
    resources.find(
      ({ manifest }) => manifest.kind === kind && nameOf(manifest) === name && namespaceOf(manifest) === namespace,
    );
}

function plainText(value: Value | undefined): string | undefined {
  if (isCiphertext(value) || (typeof value === "string" && isSopsText(value))) return undefined;
  return typeof value === "object" || value === undefined ? "" : String(value);
}

function oneLine(value: string | undefined): string | undefined {
  return value?.replaceAll("\n", "");
}
