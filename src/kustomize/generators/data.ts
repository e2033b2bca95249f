import { isUtf8 } from "node:buffer";
import type { Edit, Input, Place, Placed } from "../../model/index.js";
import { maskSource } from "../../secrets/index.js";
import { baseName } from "../../tree/paths.js";
import { type Mapping, valueAt } from "../../util/index.js";
import { type BuildContext, readFile } from "../context.js";
import { fail } from "../failure.js";
import type { DataGenerator, GeneratorOptions } from "../kustomization/fields.js";
import { newResource } from "../resources/resource.js";
import { type PluginReference, withOrigin } from "../steps/build-metadata.js";
import { absorb } from "./absorb.js";

interface DataEntry {
  readonly key: string;
  readonly value: Buffer;
  /** Where its value is written. */
  readonly place: Place;
  /** Where its key is written, if elsewhere. */
  readonly entry?: Place;
}

/** A ConfigMap or Secret from literals, files and env files. */
export function generateData(
  context: BuildContext,
  kind: "ConfigMap" | "Secret",
  generator: DataGenerator,
  shared?: GeneratorOptions,
  plugin: PluginReference = { kind: `${kind}Generator`, place: generator.place },
): void {
  const { name, namespace, options, place } = generator;
  const role = kind === "Secret" ? "secretGenerator" : "configMapGenerator";
  if (!name) fail(`a ${role} needs a name`, place);
  const unknowns = context.state.unknowns.length;
  const pairs = pairsOf(context, generator, role);
  const isText = ({ value }: DataEntry): boolean => kind === "ConfigMap" && isUtf8(value);
  const encoded = (some: readonly DataEntry[]): Mapping =>
    Object.fromEntries(some.map((pair) => [pair.key, isText(pair) ? pair.value.toString() : base64(pair.value)]));
  const metadata = {
    name,
    ...(namespace && { namespace }),
    ...filled({
      labels: { ...shared?.labels, ...options.labels },
      annotations: { ...shared?.annotations, ...options.annotations },
    }),
  };
  const content =
    kind === "Secret"
      ? { type: generator.type || "Opaque", data: encoded(pairs) }
      : filled({ data: encoded(pairs.filter(isText)), binaryData: encoded(pairs.filter((pair) => !isText(pair))) });
  const immutable = options.immutable || shared?.immutable;
  const manifest = { apiVersion: "v1", kind, metadata, ...content, ...(immutable && { immutable }) };
  const assumed = context.state.unknowns.length > unknowns;
  const edit = pairs.reduce((previous: Edit | undefined, pair) => {
    const field = kind === "Secret" || isText(pair) ? "data" : "binaryData";
    // Each key is declared by its own literal or line. The edit shows that key alone, to stay small.
    return {
      before: { [field]: {} },
      after: { [field]: { [pair.key]: valueAt(manifest, field, pair.key) } },
      place: pair.place,
      previous,
    };
  }, undefined);
  const item = newResource({
    manifest,
    origin: { place, edit, via: context.via(), generator: role },
    ...(assumed && { assumed }),
  });
  const hashed = !options.disableNameSuffixHash && !shared?.disableNameSuffixHash;
  absorb(context, withOrigin(context, { ...item, hashed }, plugin), generator.behavior);
}

function filled(mappings: Readonly<Record<string, Mapping>>): Mapping {
  return Object.fromEntries(Object.entries(mappings).filter(([, mapping]) => Object.keys(mapping).length > 0));
}

/** Kustomize wraps long base64, and hashes it wrapped. */
function base64(bytes: Buffer): string {
  const text = bytes.toString("base64");
  return text.length < 70 ? text : text.replaceAll(/.{1,70}/g, "$&\n");
}

function pairsOf(
  context: BuildContext,
  { envs, env, literals, files }: DataGenerator,
  role: Input["role"],
): DataEntry[] {
  const pairs = [
    ...(env.value ? [...envs, env] : envs).flatMap((entry) => envPairs(context, entry, role)),
    ...literals.map(literalPair),
    ...files.flatMap((entry) => {
      const { key, path } = fileSource(entry);
      const file = readFile(context, { ...path, masked: maskedEntry(entry, role) }, role);
      return file ? [{ key, value: file.bytes(), place: file.place, entry: entry.place }] : [];
    }),
  ];
  const seen = new Map<string, Place>();
  for (const { key, place: written, entry: place = written } of pairs) {
    // The key goes unnamed: a line of a secret that has no `=` is all key.
    if (seen.has(key)) fail(`a ${role} gives one key twice`, place, { other: seen.get(key) });
    seen.set(key, place);
  }
  return pairs;
}

function maskedEntry({ value }: Placed<string>, role: Input["role"]): string | undefined {
  return role === "secretGenerator" && value.includes("=") ? maskSource(value) : undefined;
}

/** Splits `key=path`. A bare path is its own key. */
export function fileSource({ value, place }: Placed<string>): { key: string; path: Placed<string> } {
  const [key = "", path, extra] = value.split("=");
  if (!key || path === "" || extra !== undefined) fail("an entry of files must be a path, or key=path", place);
  return { key: path === undefined ? baseName(key) : key, path: { value: path ?? key, place } };
}

function literalPair({ value: literal, place }: Placed<string>): DataEntry {
  const equals = literal.indexOf("=");
  if (equals < 1) fail("a literal must be key=value", place);
  const value = literal.slice(equals + 1).replace(/^(["'])(.*)\1$/s, "$2");
  return { key: literal.slice(0, equals), value: Buffer.from(value), place };
}

/** Unlike in a shell, quotes and trailing comments are part of the value. */
export function envPairs(context: BuildContext, entry: Placed<string>, role: Input["role"]): DataEntry[] {
  const file = readFile(context, { ...entry, masked: maskedEntry(entry, role) }, role);
  if (!file) return [];
  if (!isUtf8(file.bytes())) fail(`${entry.value} is not UTF-8 text`, file.place);
  return file.text.split("\n").flatMap((written, index) => {
    const line = written.replace(/\r$/, "").trimStart();
    const [key = ""] = line.split("=", 1);
    if (!key || key.startsWith("#")) return [];
    return [{ key, value: Buffer.from(line.slice(key.length + 1)), place: { ...file.place, line: index + 1 } }];
  });
}
