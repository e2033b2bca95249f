import type { ValueLayer } from "../model/index.js";
import { isCiphertext } from "../secrets/index.js";
import { recordedSecrets } from "../secrets/output.js";
import { forEachLeaf, isList, isMapping, type KeyPath, type Mapping, type Value } from "../util/index.js";
import { credentialsIn } from "./credentials.js";
import type { RenderRequest } from "./render/request.js";
import { type ChartRequest, HIDDEN_VALUE } from "./request.js";
import { layerOf, mergeLayers } from "./values.js";

/** What vals, which Helmfile and helm-secrets run, replaces with a secret. */
const VALS_REFERENCE = /\bref\+\w+:\/\//;

type Given = Pick<
  RenderRequest,
  "values" | "integers" | "hasUnseenValues" | "hasSecretValues" | "hasCredentials" | "release"
>;

/**
 * The merged values and the release, with a stand-in for each text whose real value is not in the repository. For a
 * renderer that has no `standIn`, one such text puts all in doubt.
 */
export function givenValues(request: ChartRequest, standIn?: (text: string) => string): Given {
  let hidesSome = false;
  const hide = (text: string): string => {
    hidesSome = true;
    return standIn ? standIn(text) : text;
  };
  const layers = request.values();
  const isHidden = (text: string): boolean =>
    isCiphertext(text) ||
    text.includes(HIDDEN_VALUE) ||
    VALS_REFERENCE.test(text) ||
    Array.from(text.matchAll(/\$\{(\w+)/g)).some(([, name = ""]) => request.unresolvedVariables?.has(name));
  const text = (value: string): string => (isHidden(value) ? hide(value) : value);
  const mapping = (values: Mapping): Mapping =>
    Object.fromEntries(Object.entries(values).map(([key, value = null]) => [key, marked(value)]));
  const marked = (value: Value): Value => {
    if (typeof value === "string") return text(value);
    return isList(value) ? value.map(marked) : isMapping(value) ? mapping(value) : value;
  };
  // No valid name holds a template's tag or a variable.
  const name = (value: string): string => (/\$\{|\{\{|<|ENC\[/.test(value) ? hide(value) : value);
  const merged = mergeLayers(layers);
  const values = mapping(merged);
  // An owner above may have substituted a Secret's value into these.
  const substituted = recordedSecrets().filter(({ length }) => length > 3);
  const credentials = credentialsIn(merged, substituted).filter((it) => !isHidden(it.text));
  const release = { name: name(request.releaseName), namespace: name(request.namespace || "default") };
  return {
    values,
    integers: integersOf(layers),
    hasUnseenValues: (hidesSome && !standIn) || layers.some(({ unread }) => unread !== undefined),
    hasSecretValues:
      layers.some(({ secret }) => secret) ||
      credentials.some((it) => substituted.some((value) => it.text.includes(value))),
    hasCredentials: credentials.length > 0,
    release,
  };
}

function integersOf(layers: readonly ValueLayer[]): KeyPath[] {
  return layers.flatMap((layer) => layer.integers?.filter((path) => layerOf(layers, path) === layer) ?? []);
}

/** What a chart may copy out of a Secret into an object of any kind, as it is or encoded. */
export function secretValuesOf(layers: readonly ValueLayer[]): string[] {
  const found: string[] = [];
  for (const { values } of layers.filter(({ secret }) => secret)) {
    forEachLeaf(values, (leaf) => {
      const text = typeof leaf === "string" || typeof leaf === "number" ? String(leaf) : "";
      if (text && !isCiphertext(text) && !text.includes(HIDDEN_VALUE))
        found.push(text, Buffer.from(text).toString("base64"));
    });
  }
  return found;
}
