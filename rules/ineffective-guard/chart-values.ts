import {
  forEachLeaf,
  isMapping,
  isRelease,
  type KeyPath,
  mergeLayers,
  type Owner,
  type Place,
  placeOfValue,
  type ValueLayer,
  valueAt,
  within,
} from "../../src/api/index.js";
import { guardAdvice, type IneffectiveGuard } from "./guard.js";

export const FLUX_MARKER = "kustomize.toolkit.fluxcd.io/prune";

interface GivenMarker {
  readonly path: KeyPath;
  readonly value: string;
  readonly at: Place;
}

/** Where values hand a chart an annotation or a label. */
export function markersInValues(layers: readonly ValueLayer[], key: string): GivenMarker[] {
  const found: GivenMarker[] = [];
  forEachLeaf(mergeLayers(layers), (value, path) => {
    const at = path.at(-1) === key && placeOfValue(layers, [...path]);
    if (at) found.push({ path: [...path], value: String(value), at });
  });
  return found;
}

/** Flux's marker, given to a release whose chart is not rendered. Whatever object it lands on, Helm does the deleting. */
export function unseenChartFaults(subject: Owner): IneffectiveGuard[] {
  if (!isRelease(subject) || subject.engine !== "flux" || subject.charts?.length) return [];
  const [{ values = [], parameters: { commonMetadata, postRenderers } = {} } = {}] = subject.unknowns;
  const common: ValueLayer[] = isMapping(commonMetadata?.value)
    ? [{ values: commonMetadata.value, placeOf: (...path) => within(commonMetadata.place, ...path) }]
    : [];
  const places = [values, common].flatMap(lonelyMarkers);
  forEachLeaf(postRenderers?.value, (patch, path) => {
    const [text] = /kustomize\.toolkit\.fluxcd\.io(?:\/|~1)prune/.exec(String(patch)) ?? [];
    if (text && postRenderers && !String(patch).includes("resource-policy"))
      places.push({ ...within(postRenderers.place, ...path), text });
  });
  return places.map((at) => ({
    subject,
    at,
    problem: `Helm does not read \`${FLUX_MARKER}\``,
    protects: `what ${subject.name} installs`,
    remedy: guardAdvice(subject, "the object"),
  }));
}

/** The markers without Helm's own beside them. A chart may hand its `commonMetadata` on to a Kustomization that it makes. */
function lonelyMarkers(layers: readonly ValueLayer[]): Place[] {
  const isKept = (path: KeyPath): boolean =>
    valueAt(mergeLayers(layers), ...path.slice(0, -1), "helm.sh/resource-policy") === "keep";
  return markersInValues(layers, FLUX_MARKER)
    .filter(
      ({ path, value }) => value.toLowerCase() === "disabled" && !isKept(path) && !path.includes("commonMetadata"),
    )
    .map(({ at }) => at);
}
