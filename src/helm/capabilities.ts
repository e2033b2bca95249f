import { idOf } from "../kubernetes/manifest.js";
import { definedKind } from "../kubernetes/scope.js";
import { idKey, type Lookup, type Resource } from "../model/index.js";
import { listAt, stringAt, valueAt } from "../util/index.js";
import type { ChartObject, ChartRender } from "./render/request.js";

export const DEFAULT_KUBE_VERSION = "1.34";

export interface Rendered {
  readonly outcome: ChartRender;
  /** The further objects that it gives if the cluster serves APIs of which the repository shows no CRD. */
  readonly conditional: readonly ChartObject[];
}

/**
 * Renders a chart with those of the cluster's APIs that it asks for, so that no other CRD makes it render anew. An API
 * with no CRD in sight may be served all the same, so both answers are tried.
 */
export function withServedApis(
  render: (apiVersions: readonly string[]) => ChartRender,
  given: readonly string[],
  cluster: Lookup | undefined,
): Rendered {
  const outcome = render(given);
  const asked = outcome.unknownApis.filter((api) => !given.includes(api));
  if (asked.length === 0) return { outcome, conditional: [] };
  const served = asked.filter(
    (api) => cluster?.filter("CustomResourceDefinition", (crd) => serves(crd, api, outcome)).length,
  );
  if (served.length > 0) return withServedApis(render, [...given, ...served], cluster);

  const other = render([...given, ...asked]);
  if (outcome.state === "failed") {
    // A chart that insists on an API is taken to be installed where that is served.
    return other.state === "failed" && other.message === outcome.message
      ? { outcome, conditional: [] }
      : withServedApis(render, [...given, ...asked], cluster);
  }
  if (outcome.state !== "rendered" || other.state !== "rendered") return { outcome, conditional: [] };
  const keyOf = ({ body }: ChartObject): string => idKey(idOf(body));
  const certain = new Set(outcome.objects.map(keyOf));
  return { outcome, conditional: other.objects.filter((object) => !certain.has(keyOf(object))) };
}

/** A chart's own templates do not count: many make a CRD only where it is missing, and would never settle. */
function serves({ manifest, origin }: Resource, api: string, { chart }: ChartRender): boolean {
  const [group, version, kind] = api.split("/");
  const defined = definedKind(manifest);
  if (!defined || defined.group !== group || (kind !== undefined && defined.kind !== kind)) return false;
  if (origin.chart && origin.chart.name === chart?.name && !origin.chart.inCrds) return false;
  return listAt(manifest, "spec", "versions").some(
    (it) => stringAt(it, "name") === version && valueAt(it, "served") !== false,
  );
}
