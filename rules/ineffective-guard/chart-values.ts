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
export function* unseenChartFaults(subject: Owner): Iterable<IneffectiveGuard> {
  if (!isRelease(subject) || subject.engine !== "flux" || subject.charts?.length) return;
  const { guard } = subject.policy.advice;
  const [{ values = [], parameters = {} } = {}] = subject.unknowns;
  const { commonMetadata } = parameters;
  const common: ValueLayer[] = isMapping(commonMetadata?.value)
    ? [{ values: commonMetadata.value, placeOf: (...path) => within(commonMetadata.place, ...path) }]
    : [];
  for (const layers of [values, common]) {
    for (const { path, value, at } of markersInValues(layers, FLUX_MARKER)) {
      const isKept = valueAt(mergeLayers(layers), ...path.slice(0, -1), guard?.annotation ?? "") === guard?.value;
      // A chart may hand its `commonMetadata` on to a Kustomization that it makes.
      if (value.toLowerCase() !== "disabled" || isKept || path.includes("commonMetadata")) continue;
      const problem = `Helm does not read \`${FLUX_MARKER}\``;
      yield {
        subject,
        at,
        problem,
        protects: `what ${subject.name} installs`,
        remedy: guardAdvice(subject, "the object"),
      };
    }
  }
}
