import {
  type ChartRequest,
  HIDDEN_VALUE,
  mergeLayers,
  parseSet,
  type SetMode,
  setLayer,
  textLayer,
  unreadLayer,
} from "../../../helm/index.js";
import { namespaceOf } from "../../../kubernetes/manifest.js";
import {
  type Place,
  placeOf,
  type RenderContext,
  type Resource,
  type Tree,
  type ValueLayer,
} from "../../../model/index.js";
import { isMapping, type KeyPath, valueAt } from "../../../util/index.js";
import { type HelmReleaseSpec, helmReleaseSpec } from "../spec.js";
import { dataOf, isFilledElsewhere, original } from "../substitution/variables.js";

type ValuesReference = HelmReleaseSpec["valuesFrom"][number];

/** What one entry of `valuesFrom` reads. */
interface ReferencedValues {
  /** Absent if it cannot be read. */
  readonly text?: string;
  /** Stands for a text that cannot be read, and changes with its ciphertext. */
  readonly standIn: string;
  placeOf(...path: KeyPath): Place;
}

/**
 * The layers of fluxcd/pkg's `chartutil.ChartValuesFromReferences`. The objects are looked up at once, so that the graph
 * knows what the release depends on.
 */
export function valuesOf(
  owner: Resource,
  context: RenderContext,
): Pick<ChartRequest, "values" | "unresolvedVariables"> {
  const { values, valuesFrom } = helmReleaseSpec(owner.manifest);
  const namespace = namespaceOf(owner.manifest);
  const sources = valuesFrom.map(({ kind, name }) => original(context.find(kind, namespace, name), context.find));
  const open = [owner, ...sources].flatMap((resource) => [...(resource?.origin.unresolvedVariables ?? [])]);
  const layers = (): ValueLayer[] => {
    const inline: ValueLayer = { values, placeOf: (...path) => placeOf(owner, "spec", "values", ...path) };
    const below: ValueLayer[] = [];
    const above: ValueLayer[] = [];
    for (const [index, reference] of valuesFrom.entries()) {
      const content = contentOf(reference, sources[index], placeOf(owner, "spec", "valuesFrom", index));
      if (!content) continue;
      const layer = layerOf(reference, content, [...below, inline, ...above], context.tree);
      // An earlier `targetPath` has merged the inline values in already.
      const earlier = valuesFrom.slice(0, index).some(({ targetPath }) => targetPath) ? [...below, inline] : below;
      const wins = reference.targetPath && writesIntoInline(reference.targetPath, inline, earlier);
      (wins ? above : below).push({ ...layer, secret: layer.secret || reference.kind === "Secret" });
    }
    return [...below, inline, ...above];
  };
  return { values: layers, unresolvedVariables: new Set(open) };
}

/** Undefined if the controller passes over it. A Secret that git lacks is mostly made on the cluster, even if optional. */
function contentOf(
  reference: ValuesReference,
  source: Resource | undefined,
  place: Place,
): ReferencedValues | undefined {
  const { kind, name, valuesKey = "values.yaml", optional } = reference;
  const entry = source && dataOf(source).findLast(({ key }) => key === valuesKey);
  if (source && entry) {
    const standIn = `${HIDDEN_VALUE} ${valueAt(source.manifest, entry.field, entry.key)}`;
    return { text: entry.value, standIn, placeOf: (...path) => placeOf(source, entry.field, entry.key, ...path) };
  }
  const isAbsent = source ? !isFilledElsewhere(source) : kind === "ConfigMap";
  return optional && isAbsent
    ? undefined
    : { standIn: `${HIDDEN_VALUE} ${kind}/${name}/${valuesKey}`, placeOf: () => place };
}

function layerOf(
  { targetPath, literal }: ValuesReference,
  content: ReferencedValues,
  below: readonly ValueLayer[],
  tree: Tree,
): ValueLayer {
  const { text, standIn } = content;
  if (!targetPath)
    return text === undefined ? unreadLayer(standIn, content.placeOf()) : textLayer(tree, text, content.placeOf);
  const [value, mode] = text === undefined || literal ? [text ?? standIn, "literal" as const] : unquoted(text);
  return setLayer(below, `${targetPath}=${value}`, mode, content.placeOf());
}

/** `ReplacePathValue`: quotes around the content force a string. */
function unquoted(text: string): [string, SetMode] {
  return /^(?:'.*'|".*")$/s.test(text) ? [text.replaceAll(/^['"]+|['"]+$/g, ""), "string"] : [text, "typed"];
}

/**
 * The inline values are merged last, so they win. But `MergeMaps` shares their lists, and their maps that no earlier
 * entry has, and a write into one of those changes the inline values themselves.
 */
function writesIntoInline(targetPath: string, inline: ValueLayer, earlier: readonly ValueLayer[]): boolean {
  const path = parseSet(`${targetPath}=`, "literal")?.[0]?.path ?? [];
  const merged = mergeLayers(earlier);
  return path.slice(0, -1).some((_, depth) => {
    const parent = path.slice(0, depth + 1);
    const own = valueAt(inline.values, ...parent);
    return Array.isArray(own) || (isMapping(own) && !isMapping(valueAt(merged, ...parent)));
  });
}
