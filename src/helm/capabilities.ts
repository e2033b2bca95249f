import { idOf } from "../kubernetes/manifest.js";
import { definedKind } from "../kubernetes/scope.js";
import { idKey, type Lookup, type Resource } from "../model/index.js";
import { listAt, stringAt, valueAt } from "../util/index.js";
import type { ChartObject, ChartRender, RenderRequest } from "./render/request.js";

export const DEFAULT_KUBE_VERSION = "1.34";
/** Where nobody names the version, a chart that renders for one of these may render for the real one. */
const OTHER_KUBE_VERSIONS = ["1.30", "1.36"];
/** A chart could go on asking for new APIs. */
const MOST_RENDERS = 100;

const TOO_MANY: ChartRender = {
  state: "unknown",
  message: "it asks for too many APIs to try the answers",
  place: { name: "Chart.yaml", file: "Chart.yaml", line: 1 },
  unknownApis: [],
  files: [],
};

type RenderWithApis = (apiVersions: readonly string[]) => ChartRender;

interface Rendered {
  readonly outcome: ChartRender;
  /** The further objects that it gives if the cluster serves APIs of which the repository shows no CRD. */
  readonly conditional: readonly ChartObject[];
}

/** What shows the APIs of a cluster: the CRDs among its objects, and the config's list. */
interface ServedApis {
  readonly objects?: Lookup;
  readonly apis: readonly string[];
}

/** Renders a chart for a cluster of which the version and the APIs may be known only in part. */
export function renderOnCluster(
  renderer: (request: RenderRequest) => ChartRender,
  request: RenderRequest,
  cluster: ServedApis,
): Rendered {
  const { capabilities } = request;
  let renders = 0;
  const renderFor = (kubeVersion: string): Rendered => {
    const render: RenderWithApis = (apiVersions) =>
      ++renders > MOST_RENDERS
        ? TOO_MANY
        : renderer({ ...request, capabilities: { ...capabilities, kubeVersion, apiVersions } });
    return capabilities.isExact
      ? { outcome: render(capabilities.apiVersions), conditional: [] }
      : withServedApis(render, [], cluster);
  };
  const rendered = renderFor(capabilities.kubeVersion);
  const { outcome } = rendered;
  if (renders > MOST_RENDERS) return { outcome: { ...TOO_MANY, files: outcome.files }, conditional: [] };
  if (outcome.state !== "failed" || !capabilities.isAssumed) return rendered;
  if (OTHER_KUBE_VERSIONS.every((version) => renderFor(version).outcome.state !== "rendered")) return rendered;
  const message = `it refuses Kubernetes ${capabilities.kubeVersion}, which is assumed since versions.kubernetes is not set`;
  return { outcome: { ...outcome, state: "unknown", message }, conditional: [] };
}

/**
 * Renders a chart with those of the cluster's APIs that it asks for, so that no other CRD makes it render anew. An API
 * with no CRD in sight may be served all the same, so both answers are tried.
 */
function withServedApis(render: RenderWithApis, given: readonly string[], cluster: ServedApis): Rendered {
  const outcome = render(given);
  const asked = outcome.unknownApis.filter((api) => !given.includes(api));
  if (asked.length === 0) return { outcome, conditional: [] };
  const served = asked.filter(
    (api) =>
      cluster.apis.some((listed) => overlaps(listed, api)) ||
      cluster.objects?.filter("CustomResourceDefinition", (crd) => serves(crd, api, outcome)).length,
  );
  if (served.length > 0) return withServedApis(render, [...given, ...served], cluster);

  if (outcome.state === "failed") {
    // A chart that insists on an API is taken to be installed where that is served.
    const helps = (apis: readonly string[]): boolean => {
      const other = render([...given, ...apis]);
      return other.state !== "failed" || other.message !== outcome.message || other.place.name !== outcome.place.name;
    };
    const needed = [...asked.map((api) => [api]), asked].find(helps);
    return needed ? withServedApis(render, [...given, ...needed], cluster) : { outcome, conditional: [] };
  }
  if (outcome.state !== "rendered") return { outcome, conditional: [] };
  const keyOf = ({ body }: ChartObject): string => idKey(idOf(body));
  const seen = new Set(outcome.objects.map(keyOf));
  const others = objectsIfServed(render, given, asked);
  const isAccepted = others.length > 0 || render([...given, ...asked]).state === "rendered";
  const ifServed = new Set(others.map(keyOf));
  const objects = outcome.objects.map(
    (it): ChartObject => (!isAccepted || ifServed.has(keyOf(it)) ? it : { ...it, uncertain: "existence" }),
  );
  const conditional = others.filter((object) => !seen.has(keyOf(object)) && seen.add(keyOf(object)));
  return { outcome: { ...outcome, objects }, conditional };
}

/** An answer can lead to further questions. If a chart refuses some API, as one for OpenShift may, each is tried alone. */
function objectsIfServed(
  render: RenderWithApis,
  given: readonly string[],
  asked: readonly string[],
): readonly ChartObject[] {
  const outcome = render([...given, ...asked]);
  if (outcome.state !== "rendered")
    return asked.length > 1 ? asked.flatMap((api) => objectsIfServed(render, given, [api])) : [];
  const further =
    outcome.unknownApis.length > 0 ? objectsIfServed(render, [...given, ...asked], outcome.unknownApis) : [];
  return [...outcome.objects, ...further];
}

/** A `group/version` stands for all its kinds, and is served if one of them is. */
function overlaps(listed: string, asked: string): boolean {
  return `${listed}/`.startsWith(`${asked}/`) || asked.startsWith(`${listed}/`);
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
