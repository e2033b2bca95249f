import { groupOf, kindOf } from "../../../kubernetes/manifest.js";
import { isUnresolvedText, type Manifest, type Resource } from "../../../model/index.js";
import { isCiphertext } from "../../../secrets/index.js";
import {
  fieldName,
  isList,
  isMapping,
  type KeyPath,
  type Mapping,
  nearMiss,
  remember,
  type Value,
  valueAt,
} from "../../../util/index.js";
import { isHelmRelease } from "../api.js";
import { type FieldType, type ScalarType, SPECS, type StructType } from "./fields.js";

/** Where a Flux object departs from its CRD. */
export interface SpecProblem {
  readonly path: KeyPath;
  /** Follows the object's name, and quotes no value: `has no spec.prune, which is required`. */
  readonly message: string;
  readonly remedy: string;
  /** False for a key that a newer Flux might know. */
  readonly certain: boolean;
}

const GROUP_SUFFIX = ".toolkit.fluxcd.io";
const DURATION = /^(?:\d+(?:\.\d+)?(?:ms|s|m|h))+$/;

const SCALARS: Readonly<
  Record<Exclude<ScalarType, "any">, { name: string; remedy: string; test(value: Value): boolean }>
> = {
  string: { name: "a string", remedy: "Write it as text, in quotes.", test: (value) => typeof value === "string" },
  boolean: {
    name: "a boolean",
    remedy: "Write true or false, with no quotes.",
    test: (value) => typeof value === "boolean",
  },
  integer: { name: "an integer", remedy: "Write a whole number, with no quotes.", test: Number.isInteger },
  mapping: { name: "a mapping", remedy: "Write its keys indented below it, with no dash.", test: isMapping },
  duration: {
    name: "a duration",
    remedy: "Give it a unit of ms, s, m or h, as in 10m.",
    test: (value) => typeof value === "string" && DURATION.test(value),
  },
};

const validated = new WeakMap<Manifest, readonly SpecProblem[]>();

/** What the CRD of one of Flux's kinds objects to. Nothing for any other kind. */
export function specProblems({ manifest, origin }: Resource): readonly SpecProblem[] {
  const group = groupOf(manifest);
  const spec = group.endsWith(GROUP_SUFFIX) && SPECS.get(`${group.slice(0, -GROUP_SUFFIX.length)}/${kindOf(manifest)}`);
  // The CRDs do not require a `spec`.
  if (!spec || (manifest.spec ?? null) === null) return [];
  const problems = remember(validated, manifest, () => {
    const found: SpecProblem[] = [];
    check(manifest.spec ?? null, spec, ["spec"], found);
    return found.length > 0 || !isHelmRelease(manifest) ? found : chartProblems(manifest);
  });
  // A variable with no value leaves a blank, which `flux-undefined-variable` reports.
  return origin.unresolvedVariables ? problems.filter(({ path }) => valueAt(manifest, ...path) !== null) : problems;
}

function check(value: Value, type: FieldType, path: KeyPath, found: SpecProblem[]): void {
  if (type === "any") return;
  const refuse = (expected: string, remedy: string): void => {
    // What a variable or ciphertext stands for may be of any type.
    if (typeof value === "string" && (isUnresolvedText(value) || isCiphertext(value))) return;
    found.push({ path, message: `has a ${fieldName(path)} that is not ${expected}`, remedy, certain: true });
  };
  if (typeof type === "string") {
    if (!SCALARS[type].test(value)) refuse(SCALARS[type].name, SCALARS[type].remedy);
  } else if ("oneOf" in type) {
    // A word that is like none of these may be one of a newer Flux.
    const meant = typeof value === "string" && !type.oneOf.includes(value) && nearMiss(value, type.oneOf);
    if (meant || typeof value !== "string")
      refuse(`one of ${type.oneOf.join(", ")}`, `Write ${meant || "one of those"}.`);
  } else if ("items" in type) {
    if (!isList(value)) refuse("a list", "Start each item with a dash.");
    else
      for (const [index, item] of value.entries()) if (item !== null) check(item, type.items, [...path, index], found);
  } else if (isMapping(value)) checkFields(value, type, path, found);
  else refuse(SCALARS.mapping.name, SCALARS.mapping.remedy);
}

/** The API server drops a null before it validates. */
function checkFields(mapping: Mapping, { fields, required }: StructType, path: KeyPath, found: SpecProblem[]): void {
  let missing = required.filter((name) => (mapping[name] ?? null) === null);
  for (const [key, value = null] of Object.entries(mapping)) {
    const type = fields.get(key);
    if (type && value !== null) check(value, type, [...path, key], found);
    const meant = type ? undefined : nearMiss(key, fields.keys());
    if (!meant) continue;
    const message = `has ${fieldName([...path, key])}, where Flux knows only ${meant}`;
    found.push({ path: [...path, key], message, remedy: `Rename it to ${meant}.`, certain: missing.includes(meant) });
    missing = missing.filter((name) => name !== meant);
  }
  for (const name of missing) {
    const message = `has no ${fieldName([...path, name])}, which is required`;
    found.push({ path: [...path, name], message, remedy: `Set ${name}.`, certain: true });
  }
}

function chartProblems(manifest: Manifest): SpecProblem[] {
  const given = ["chart", "chartRef"].filter((field) => (valueAt(manifest, "spec", field) ?? null) !== null);
  if (given.length === 1) return [];
  const message =
    given.length === 0 ? "has neither spec.chart nor spec.chartRef" : "has both spec.chart and spec.chartRef";
  return [{ path: ["spec", "chartRef"], message, remedy: "Set exactly one of the two.", certain: true }];
}
