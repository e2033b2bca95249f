import type { Place, Placed } from "../../model/index.js";
import type { Value } from "../../util/index.js";
import { type BuildContext, readFile } from "../context.js";
import { BuildError } from "../failure.js";
import { firstDocument } from "../files/documents.js";
import { type Decoded, type Decoder, LENIENT, struct } from "../kustomization/decode.js";
import { fieldSpecs, nameReferences } from "../kustomization/fields.js";
import { gvkKey } from "../resources/id.js";
import { type NameReference, SPEC_LISTS, type TransformerConfig } from "./defaults.js";
import { type FieldSpec, mergeSpecs } from "./field-spec.js";

type SpecLists<T> = Record<(typeof SPEC_LISTS)[number], T>;

function forEachList<T>(make: (name: (typeof SPEC_LISTS)[number]) => T): SpecLists<T> {
  return Object.fromEntries(SPEC_LISTS.map((name) => [name, make(name)])) as SpecLists<T>;
}

const configuration = struct({
  ...forEachList<Decoder<readonly FieldSpec[]>>(() => fieldSpecs),
  nameReference: nameReferences,
});

/** Adds the field specs of a `configurations` file. */
export function addConfiguration(context: BuildContext, entry: Placed<string>): void {
  const file = readFile(context, entry, "other");
  if (!file) return;
  const given = decodeConfiguration(firstDocument(context.loader.tree, file), file.place);
  const nameReference = given.nameReference.map(({ group, version, kind, fieldSpecs: specs }) => ({
    target: { group, version, kind },
    specs,
  }));
  context.state.config = mergeConfigs(context.state.config, { ...given, nameReference }, entry.place);
}

/** Before 5.4, kustomize read these files leniently. */
function decodeConfiguration(document: Value | undefined, place: Place): Decoded<typeof configuration> {
  try {
    return configuration(document, place);
  } catch (error) {
    if (!(error instanceof BuildError)) throw error;
    // What fails even so has always failed.
    configuration(document, place, LENIENT);
    throw new BuildError({ ...error.failure, sinceKustomize54: true });
  }
}

export function mergeConfigs(config: TransformerConfig, more: TransformerConfig, place: Place): TransformerConfig {
  const references = new Map<string, NameReference>();
  for (const { target, specs } of [...config.nameReference, ...more.nameReference]) {
    const key = gvkKey(target);
    const known = references.get(key)?.specs;
    references.set(key, { target, specs: known && known !== specs ? mergeSpecs(known, specs, place) : specs });
  }
  const lists = forEachList((name) =>
    config[name] === more[name] || more[name].length === 0 ? config[name] : mergeSpecs(config[name], more[name], place),
  );
  return { ...lists, nameReference: [...references.values()] };
}
