/** A chart can put a credential into any field, in any encoding. A second render, without the credential, shows where. */
import type { ValueLayer } from "../model/index.js";
import { isCiphertext, MASK, maskManifest } from "../secrets/index.js";
import { maskText } from "../secrets/redact.js";
import {
  forEachLeaf,
  groupBy,
  type KeyPath,
  type Mapping,
  remember,
  type Value,
  valueAt,
  withValue,
} from "../util/index.js";
import type { ChartObject, RenderOutcome } from "./render/request.js";
import { HIDDEN_VALUE } from "./request.js";
import { mergeLayers } from "./values.js";

interface Credential {
  readonly path: KeyPath;
  readonly text: string;
  readonly masked: string;
}

/** The parts of a field's value that come from a credential. */
export type SecretsInField = (leaf: Value, path: KeyPath) => readonly string[];

/** The values that hold a readable credential, or one of `secretValues`. */
export function credentialsIn(values: Mapping, secretValues: readonly string[]): Credential[] {
  const shown = maskManifest(values);
  const found: Credential[] = [];
  forEachLeaf(values, (leaf, path) => {
    if (leaf === null || typeof leaf === "boolean") return;
    const text = String(leaf);
    if (isCiphertext(text) || text.startsWith(HIDDEN_VALUE)) return;
    const masked = maskText(namesSecret(text, path) ? text : String(valueAt(shown, ...path) ?? MASK), secretValues);
    if (masked !== text) found.push({ path: [...path], text, masked });
  });
  return found;
}

/** Under a key such as `tlsSecret`, plain words or a template are the name of a Secret. */
function namesSecret(text: string, path: KeyPath): boolean {
  return /secret$/i.test(String(path.at(-1))) && /^(?:[a-z]{1,16}(?:[-.][a-z]{1,16})+$|\{\{)/.test(text);
}

/** `objects` are what the chart gives for `layers`. */
export function secretsInFields(
  objects: readonly ChartObject[],
  layers: readonly ValueLayer[],
  secretValues: readonly string[],
  render: (values: Mapping) => RenderOutcome,
): SecretsInField {
  const values = mergeLayers(layers);
  const credentials = credentialsIn(values, secretValues);
  if (credentials.length === 0) return () => [];
  const texts = credentials.map(({ text }) => text);
  // With a letter before it, a stand-in is known not to be empty.
  const other = render(
    credentials.reduce(
      (rest, { path, masked }) => withValue(rest, path, masked.replaceAll(MASK, `x${HIDDEN_VALUE}`)),
      values,
    ),
  );
  const asGiven = texts.flatMap((text) => [text, Buffer.from(text).toString("base64")]);
  const groupOf = ({ place, body }: ChartObject): string => `${place.name}\0${body.kind}`;
  const others = groupBy(other.state === "rendered" ? other.objects : [], groupOf);
  const found = new Map<string, string[]>();
  for (const object of objects) {
    const same = others.get(groupOf(object))?.shift();
    forEachLeaf(object.body, (leaf, path) => {
      const [text, without] = [String(leaf), valueAt(same?.body, ...path)];
      const isTainted = (): boolean =>
        same?.tainted.some((field) => field.path.every((key, depth) => key === path[depth])) ?? false;
      if (leaf === without) return;
      const secrets = isTainted()
        ? wordsBeyond(text, String(without), texts)
        : asGiven.filter((it) => maskText(text, [it]) !== text);
      if (secrets.length > 0) remember(found, fieldKey(leaf, path), () => []).push(...secrets);
    });
  }
  return (leaf, path) => found.get(fieldKey(leaf, path)) ?? [];
}

/** A later patch may move a field, so it goes by its key and its value. */
function fieldKey(leaf: Value, path: KeyPath): string {
  return `${path.findLast((key) => typeof key === "string")}\0${leaf}`;
}

/** The words of `text` that `other` lacks. One that holds a credential as it was given loses only that. */
function wordsBeyond(text: string, other: string, credentials: readonly string[]): string[] {
  const wordsOf = (it: string): string[] => it.match(/[^\s"',]+/g) ?? [];
  const known = new Set(wordsOf(other));
  const words = wordsOf(text).filter((word) => !known.has(word));
  return words.flatMap((word) => {
    const inside = credentials.filter((credential) => credential.length > 3 && word.includes(credential));
    return inside.length > 0 ? inside : word;
  });
}
