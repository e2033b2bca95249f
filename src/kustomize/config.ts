import type { Place, Placed } from "../model/index.js";
import type { Value } from "../util/index.js";
import { type Decoded, type Decoder, LENIENT, struct } from "./decode.js";
import { type Config, type NameReference, SPEC_LISTS } from "./default-config.js";
import { firstDocument } from "./documents.js";
import { Stop } from "./failure.js";
import { type FieldSpec, mergeSpecs } from "./field-spec.js";
import { fieldSpecs, nameReferences } from "./fields.js";
import { gvkKey } from "./id.js";
import { readFile, type Site } from "./site.js";

type SpecLists<T> = Record<(typeof SPEC_LISTS)[number], T>;

function forEachList<T>(make: (name: (typeof SPEC_LISTS)[number]) => T): SpecLists<T> {
  return Object.fromEntries(SPEC_LISTS.map((name) => [name, make(name)])) as SpecLists<T>;
}

const configuration = struct({
  ...forEachList<Decoder<readonly FieldSpec[]>>(() => fieldSpecs),
  nameReference: nameReferences,
});

/** Adds the field specs of a `configurations` file. */
export function addConfiguration(site: Site, entry: Placed<string>): void {
  const file = readFile(site, entry, "other");
  if (!file) return;
  const given = decodeConfiguration(firstDocument(site.reader.tree, file), file.place);
  const nameReference = given.nameReference.map(({ group, version, kind, fieldSpecs: specs }) => ({
    target: { group, version, kind },
    specs,
  }));
  site.state.config = mergeConfigs(site.state.config, { ...given, nameReference }, entry.place);
}

/** Before 5.4, kustomize read these files leniently. */
function decodeConfiguration(document: Value | undefined, place: Place): Decoded<typeof configuration> {
  try {
    return configuration(document, place);
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    // What fails even so has always failed.
    configuration(document, place, LENIENT);
    throw new Stop({ ...error.failure, sinceKustomize54: true });
  }
}

export function mergeConfigs(config: Config, more: Config, place: Place): Config {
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
