import { type DataMap, UnknownValue } from "../../../gotemplate/index.js";
import { apiVersionOf, kindOf, nameOf, namespaceOf } from "../../../kubernetes/manifest.js";
import { labelSelector, matchesSelector } from "../../../kubernetes/selector.js";
import {
  enforceLimit,
  type Lookup,
  type Manifest,
  placeOf,
  type Resource,
  type Unknown,
} from "../../../model/index.js";
import { compareText, mappingAt, stringAt } from "../../../util/index.js";
import type { ResourceSetSpec } from "../spec.js";

export interface Inputs {
  /** The templates are rendered once for each. */
  readonly rows: readonly DataMap[];
  readonly unknowns: readonly Unknown[];
}

interface Provider {
  readonly name: string;
  readonly rows: readonly DataMap[];
}

const PROVIDER = "ResourceSetInputProvider";

/** The inputs that are written in the repository: the set's own, then those of its `Static` providers. */
export function inputsOf(set: Resource, spec: ResourceSetSpec, lookup: Lookup): Inputs {
  if (spec.inputs.length === 0 && spec.inputsFrom.length === 0) return { rows: [{}], unknowns: [] };
  const namespace = namespaceOf(set.manifest);
  const unknowns: Unknown[] = [];
  const statics = new Map<string, Manifest>();
  for (const [index, { name, selector: written }] of spec.inputsFrom.entries()) {
    const selector = labelSelector(written) ?? [];
    const isMeant = ({ manifest }: Resource): boolean =>
      namespaceOf(manifest) === namespace &&
      (name ? nameOf(manifest) === name : matchesSelector(selector, mappingAt(manifest, "metadata", "labels")));
    const found = lookup.filter(PROVIDER, isMeant);
    const providers = found.map(({ manifest }) => manifest);
    for (const provider of providers.filter(isStatic)) statics.set(nameOf(provider), provider);
    if (providers.length > 0 && providers.every(isStatic)) continue;
    const place = placeOf(set, "spec", "inputsFrom", index);
    const parameters = Object.fromEntries(
      found.map((provider) => {
        const spec = { value: provider.manifest.spec ?? null, place: placeOf(provider, "spec") };
        return [`provider ${nameOf(provider.manifest)}`, spec];
      }),
    );
    unknowns.push({
      reason: "generator",
      reference: name ? `${PROVIDER}/${name}` : PROVIDER,
      place,
      parameters,
      selectsNothing: !name && found.length === 0,
      hint: "Its provider asks a service. Only inputs that are written out, or Static, can be seen.",
    });
  }

  const providers = [
    providerOf(set.manifest, spec.inputs),
    ...[...statics]
      .sort(([a], [b]) => compareText(a, b))
      .map(([, manifest]) =>
        providerOf(manifest, [{ ...mappingAt(manifest, "spec", "defaultValues"), id: new UnknownValue("id") }]),
      ),
  ];
  if (spec.inputStrategy.name !== "Permute") return { rows: providers.flatMap(({ rows }) => rows), unknowns };
  // Every permutation has a part from each provider, so one that cannot be seen hides them all.
  return { rows: unknowns.length > 0 ? [] : permutations(providers, set.origin.place.file), unknowns };
}

function isStatic(provider: Manifest): boolean {
  return stringAt(provider, "spec", "type") === "Static";
}

function providerOf(manifest: Manifest, rows: readonly DataMap[]): Provider {
  const name = nameOf(manifest);
  const provider = {
    apiVersion: apiVersionOf(manifest),
    kind: kindOf(manifest),
    name,
    namespace: namespaceOf(manifest),
  };
  return { name, rows: rows.map((row) => ({ ...row, provider })) };
}

/** Each provider's row goes under its name, spelt as a template identifier. */
function permutations(providers: readonly Provider[], file: string): DataMap[] {
  let combined: DataMap[] = [{ id: new UnknownValue("id") }];
  for (const { name, rows } of providers.filter((provider) => provider.rows.length > 0)) {
    enforceLimit("generatorRows", combined.length * rows.length, file);
    const key = name
      .toLowerCase()
      .split(/[^a-z0-9]+/)
      .filter(Boolean)
      .join("_");
    combined = combined.flatMap((partial) => rows.map((row) => ({ ...partial, [key]: row })));
  }
  return combined;
}
