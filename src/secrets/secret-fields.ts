import { isKind } from "../kubernetes/manifest.js";
import { type Manifest, placeOf, type Resource } from "../model/index.js";
import { type Mapping, mappingAt, remember, stringAt } from "../util/index.js";
import { continuations } from "./continuations.js";
import { MASK } from "./masking/credentials.js";
import type { Field } from "./sops/fields.js";

/** The entries of a Secret, with base64 decoded, each at the place that last set it. Empty for any other object. */
export function secretFields(resource: Resource): Field[] {
  if (!isKind(resource.manifest, "", "Secret")) return [];
  const { manifest } = resource;
  return remember(decodedEntries, manifest, () => entriesOf(manifest)).map(({ block, key, path, value }) => ({
    path,
    value,
    place: placeOf(resource, block, key),
  }));
}

interface SecretEntry extends Omit<Field, "place"> {
  readonly block: string;
  readonly key: string;
}

/** Several rules ask, and clusters share most of their manifests. */
const decodedEntries = new WeakMap<Manifest, SecretEntry[]>();

function entriesOf(manifest: Manifest): SecretEntry[] {
  return ["data", "stringData"].flatMap((block) => {
    const entries = mappingAt(manifest, block);
    if (!entries) return [];
    const strays = strayKeys(entries);
    return Object.entries(entries).map(([key, written = null]) => ({
      block,
      key,
      path: [block, strays.has(key) ? MASK : key],
      value: block === "data" && typeof written === "string" ? decoded(written) : written,
    }));
  });
}

/**
 * The keys of a Secret that are really part of a value. YAML reads `{token:abc}` as a key, and kustomize makes a key
 * of each further line of a value in an env file.
 */
export function strayKeys(entries: Mapping): Set<string> {
  const keys = Object.keys(entries);
  const values = keys.map((key) => decoded(stringAt(entries, key) ?? ""));
  const continued = continuations(keys.map((key, index) => (values[index] ? `${key}=${values[index]}` : key)));
  const isRandom = (key: string, index: number): boolean => /^=*$/.test(values[index] ?? "") && RANDOM.test(key);
  return new Set(
    keys.filter((key, index) => !/^[\w.${}-]+$/.test(key) || continued.has(index) || isRandom(key, index)),
  );
}

const RANDOM = /^(?=.*\d)(?=.*[a-z])[^_.-]{12}/;

/** What is not base64 of some text stays as it is: ciphertext, a variable, `CHANGEME`, a binary key. */
function decoded(written: string): string {
  if (!/^[A-Za-z0-9+/\s]+=*\s*$/.test(written)) return written;
  const text = Buffer.from(written, "base64").toString();
  return text.includes("\uFFFD") ? written : text;
}
