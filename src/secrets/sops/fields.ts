import { type Place, type Tree, within } from "../../model/index.js";
import { baseName } from "../../tree/paths.js";
import { textOf } from "../../tree/text.js";
import { forEachLeaf, isMapping, type KeyPath, type Mapping, type Value } from "../../util/index.js";
import { loadYaml } from "../../yaml/parse.js";
import { continuations } from "../continuations.js";
import { hasSopsMetadata } from "./ciphertext.js";

export interface Field {
  readonly path: KeyPath;
  readonly value: Value;
  readonly place: Place;
}

/** The scalars of a YAML or JSON document, or of a whole dotenv or INI file. */
export interface Fields {
  readonly place: Place;
  /** The parsed document, for YAML and JSON. */
  readonly content?: Mapping;
  /** Those outside the SOPS metadata. */
  readonly fields: readonly Field[];
  /** Those of the metadata, with paths as in YAML whatever the format. */
  readonly metadata: readonly Field[];
}

/** A file in whichever of sops's formats it is. Empty if it is in none. */
export function readFields(tree: Tree, file: string): Fields[] {
  const text = textOf(tree, file);
  const extension = baseName(file)
    .split(".")
    .findLast((part) => /^(?:env|ini|ya?ml|json)$/.test(part));
  // `--input-type` overrides the name. Prose that merely quotes such a file has lines that fit neither format.
  const isFlat = (mark: RegExp): boolean =>
    mark.test(text) && text.split("\n").every((line) => /^\s*(?:[#;[]|$)|=/.test(line));
  if (isFlat(/^\[sops\]$/m)) return [iniDocument(text, file)];
  if (isFlat(/^sops_mac=/m)) return [dotenvDocument(text, file)];
  if (!/^sops:|"sops":/m.test(text)) {
    if (extension === "ini") return [iniDocument(text, file)];
    if (extension === "env") return [dotenvDocument(text, file)];
  }
  return loadYaml(tree, file).documents.flatMap((content, document) =>
    isMapping(content) ? [yamlDocument(content, { file, document })] : [],
  );
}

function yamlDocument(content: Mapping, place: Place): Fields {
  const fields: Field[] = [];
  const metadata: Field[] = [];
  const encrypted = hasSopsMetadata(content);
  forEachLeaf(content, (value, path) => {
    if (encrypted && path[0] === "sops") metadata.push({ path: path.slice(1), value, place: within(place, ...path) });
    else fields.push({ path: [...path], value, place: within(place, ...path) });
  });
  return { place, content, fields, metadata };
}

function dotenvDocument(text: string, file: string): Fields {
  const fields: Field[] = [];
  const metadata: Field[] = [];
  for (const [index, line] of linesOf(text)) {
    const [, key, value = ""] = /^(?:export )?\s*([^\s#=]+)\s*=(.*)$/.exec(line) ?? [];
    if (key === undefined) continue;
    const place = { file, line: index + 1 };
    if (key.startsWith("sops_")) metadata.push({ path: unflatten(key.slice("sops_".length)), value, place });
    else fields.push({ path: [key], value: unquote(value), place });
  }
  return { place: { file }, fields, metadata };
}

function iniDocument(text: string, file: string): Fields {
  const fields: Field[] = [];
  const metadata: Field[] = [];
  let section = "DEFAULT";
  for (const [index, line] of linesOf(text)) {
    section = /^\s*\[(.*)\]/.exec(line)?.[1] ?? section;
    const [, key, value = ""] = /^\s*([^\s#;[=:][^=:]*)[=:](.*)$/.exec(line) ?? [];
    if (key === undefined) continue;
    const field = { value: unquote(value), place: { file, line: index + 1 } };
    if (section === "sops") metadata.push({ ...field, path: unflatten(key.trimEnd()) });
    else fields.push({ ...field, path: [section, key.trimEnd()] });
  }
  return { place: { file }, fields, metadata };
}

function linesOf(text: string): [index: number, line: string][] {
  const lines = text.split(/\r?\n/);
  const skipped = continuations(lines);
  return [...lines.entries()].filter(([index]) => !skipped.has(index));
}

/** `age__list_0__map_recipient` is `age`, 0, `recipient`. */
function unflatten(key: string): KeyPath {
  return key
    .split(/__(?=list_|map_)/)
    .map((part, index) => (index > 0 && part.startsWith("list_") ? Number(part.slice(5)) : part.replace(/^map_/, "")));
}

function unquote(value: string): string {
  return value.trim().replace(/^("""|["'`])(.*)\1$/, "$2");
}

/** A top-level setting of the metadata, such as `mac` or `encrypted_regex`. */
export function settingOf(metadata: readonly Field[], name: string): Field | undefined {
  return metadata.find(({ path, value }) => path.length === 1 && path[0] === name && value);
}
