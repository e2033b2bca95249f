import type { Graph, Owner, Tree } from "../model/index.js";
import { remember } from "../util/index.js";
import { MASK, maskCredentials } from "./masking/credentials.js";

export type Redact = (text: string) => string;

/** Anything shorter occurs in ordinary words and numbers, where masking it would give it away. */
const SHORTEST = 4;

/** Masks credentials in URLs, and the values that a build carried out of Secrets into names, paths and fields. */
export function redactorOf(graphs: readonly Graph[]): Redact {
  const secrets = maskableLines(
    graphs.flatMap(({ owners }) => owners.flatMap(({ secretValues = [] }) => secretValues)),
    graphs.map(({ tree }) => tree),
  );
  const redacted = new Map<string, string>();
  return (text) => remember(redacted, text, () => maskCredentials(withoutValues(text, secrets)));
}

/** What a parent substitutes into an owner's spec reaches that owner's objects too. */
export function inheritedSecrets({ secretValues = [], parent }: Owner): readonly string[] {
  return parent ? [...secretValues, ...inheritedSecrets(parent)] : secretValues;
}

/** The lines of secret values that can be masked wherever they occur, longest first. */
export function maskableLines(values: readonly string[], trees: readonly Tree[]): string[] {
  const paths = values.length > 0 ? trees.flatMap(({ files }) => files).join("\n") : "";
  return (
    [...new Set(values.flatMap((value) => value.split("\n").map((line) => line.trim())))]
      // The name of a file or a directory is no secret, and findings have to give it.
      .filter((line) => line.length >= SHORTEST && !/^(?:true|false|null)$/.test(line) && !paths.includes(line))
      .sort((a, b) => b.length - a.length)
  );
}

export function withoutValues(text: string, longestFirst: readonly string[]): string {
  return longestFirst.reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
}

/** A value of less than `shortest` characters counts only where it is the whole text. */
export function maskText(text: string, values: readonly string[], shortest = SHORTEST): string {
  if (text !== "" && values.includes(text)) return MASK;
  const inside = values.filter((value) => value.length >= shortest && text.includes(value));
  return withoutValues(
    text,
    inside.sort((a, b) => b.length - a.length),
  );
}

/** Fields that hold the product's own words, a file's name, source that is masked already, or edits that must apply. */
const VERBATIM = new Set(
  "rules rule severity action certainty route reason revision group kind file fingerprint excerpt edits".split(" "),
);

/** Every text of a result passes through `redact`, so a field that is added later cannot be forgotten. */
export function redactFields<T>(result: T, redact: Redact): T {
  const visit = (value: unknown): unknown => {
    if (typeof value === "string") return redact(value);
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map(visit);
    const fields = Object.getOwnPropertyDescriptors(value);
    for (const [key, field] of Object.entries(fields)) {
      if (VERBATIM.has(key)) continue;
      // A position is worked out only when it is asked for.
      if (field.get) field.get = () => visit(Reflect.get(value, key));
      else field.value = visit(field.value);
    }
    return Object.defineProperties({}, fields);
  };
  return visit(result) as T;
}

/** Plain data, such as manifests, without the given values in any key, text or number. */
export function redactValues<T>(data: T, secrets: readonly string[]): T {
  if (secrets.length === 0) return data;
  const inKeys = secrets.filter(({ length }) => length >= SHORTEST);
  const visit = (value: unknown): unknown => {
    if (typeof value === "string") return maskText(value, secrets);
    if (typeof value === "number") return secrets.includes(String(value)) ? MASK : value;
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map(visit);
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [maskText(key, inKeys), visit(field)]));
  };
  return visit(data) as T;
}
