import type { AppliedObject, Graph, Manifest, RenderedChart } from "../model/index.js";
import { maskManifests, secretFields } from "../secrets/index.js";
import { maskText } from "../secrets/redact.js";
import { forEachLeaf, valueAt, withValue } from "../util/index.js";
import type { SecretsInField } from "./credentials.js";

const VALUES = /^(?:values(?:Object)?|parameters)$/;

/** A manifest fit to print, also without what these charts make of the credentials among their values. */
export function maskRendered(
  manifest: Manifest,
  secretValues: readonly string[] = [],
  charts: readonly RenderedChart[] = [],
  further: SecretsInField = () => [],
): Manifest {
  const finders = [further, ...charts.map((chart) => chart.secretsIn(secretValues))];
  let [masked = {}] = maskManifests([manifest], secretValues);
  forEachLeaf(manifest, (leaf, path) => {
    const secrets = finders.flatMap((find) => find(leaf, path));
    const shown = secrets.length > 0 ? valueAt(masked, ...path) : undefined;
    if (shown !== undefined) masked = withValue(masked, path, maskText(String(shown), secrets, 1));
  });
  return masked;
}

/** As `maskRendered`, for an object of a graph. One that is a release also loses the values that its chart puts into a Secret. */
export function maskApplied(
  graph: Graph,
  object: AppliedObject,
  manifest: Manifest,
  secretValues: readonly string[],
): Manifest {
  const inSecrets = (graph.ownerFor(object)?.objects ?? [])
    .filter(({ origin }) => origin.chart)
    .flatMap(secretFields)
    .map(({ value }) => String(value).trim())
    .filter(({ length }) => length > 3)
    .flatMap((value) => [value, Buffer.from(value).toString("base64")]);
  const given: SecretsInField = (leaf, path) => {
    if (inSecrets.length === 0 || typeof leaf === "boolean" || !path.some((key) => VALUES.test(String(key)))) return [];
    const text = String(leaf).trim();
    // An Application may have all its values in one text.
    return inSecrets.filter((value) => (path.at(-1) === "values" ? text.includes(value) : text === value));
  };
  return maskRendered(manifest, secretValues, object.origin.chart && object.owner.charts, given);
}
