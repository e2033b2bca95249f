import { isKind } from "../kubernetes/manifest.js";
import { mappingAt, placeOf, type Resource } from "../model/index.js";
import type { Field } from "./fields.js";

/** The entries of a Secret, with base64 decoded, each at the place that last set it. Empty for any other object. */
export function secretFields(resource: Resource): Field[] {
  if (!isKind(resource.manifest, "", "Secret")) return [];
  return ["data", "stringData"].flatMap((block) =>
    Object.entries(mappingAt(resource.manifest, block) ?? {}).map(([key, written = null]) => ({
      path: [block, key],
      value: block === "data" && typeof written === "string" ? decoded(written) : written,
      place: placeOf(resource, block, key),
    })),
  );
}

/** What is not base64 of some text stays as it is: ciphertext, a variable, `CHANGEME`, a binary key. */
function decoded(written: string): string {
  if (!/^[A-Za-z0-9+/\s]+=*\s*$/.test(written)) return written;
  const text = Buffer.from(written, "base64").toString();
  return text.includes("\uFFFD") ? written : text;
}
