import type { Placed } from "../../model/index.js";
import type { Value } from "../../util/index.js";
import type { Overrides } from "../options.js";
import { type Decoder, LENIENT, type Pairs, pairs } from "./decode.js";
import { image, type Kustomization, label, patch, replica } from "./fields.js";

/** The kustomization as a controller rewrites it before the build. */
export function withOverrides(fields: Kustomization, overrides: Overrides): Kustomization {
  return {
    ...fields,
    namespace: overrides.namespace?.value ? overrides.namespace : fields.namespace,
    namePrefix: overrides.namePrefix?.value ? overrides.namePrefix : fields.namePrefix,
    nameSuffix: overrides.nameSuffix?.value ? overrides.nameSuffix : fields.nameSuffix,
    components: [...fields.components, ...(overrides.components ?? [])],
    patches: [...fields.patches, ...decodeAll(patch, overrides.patches)],
    labels: [...fields.labels, ...decodeAll(label, overrides.labels)],
    images: byName(fields.images, decodeAll(image, overrides.images)),
    replicas: byName(fields.replicas, decodeAll(replica, overrides.replicas)),
    commonLabels: byKey(fields.commonLabels, overrides.commonLabels),
    commonAnnotations: byKey(fields.commonAnnotations, overrides.commonAnnotations),
  };
}

function decodeAll<T>(decode: Decoder<T>, given: readonly Placed<Value>[] = []): T[] {
  return given.map(({ value, place }) => decode(value, place, LENIENT));
}

function byName<T extends { readonly name: string }>(own: readonly T[], given: readonly T[]): readonly T[] {
  const merged = [...own];
  for (const entry of given) {
    const index = merged.findIndex(({ name }) => name === entry.name);
    merged[index < 0 ? merged.length : index] = entry;
  }
  return merged;
}

function byKey(own: Placed<Pairs>, given: Placed<Value> | undefined): Placed<Pairs> {
  return given ? { value: { ...own.value, ...pairs(given.value, given.place, LENIENT) }, place: given.place } : own;
}
