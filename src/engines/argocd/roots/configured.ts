import { namespaceOf } from "../../../kubernetes/manifest.js";
import { type ConfiguredRoot, type Resource, type Root, within } from "../../../model/index.js";
import { withValue } from "../../../util/index.js";
import { API_VERSION, IN_CLUSTER } from "../kinds.js";

export const ARGOCD_NAMESPACE = "argocd";

export function configuredRoot(configured: ConfiguredRoot): Root {
  const { name, cluster = name, manifest: whole, place } = configured;
  const manifest = whole && withValue(whole, ["metadata", "namespace"], namespaceOf(whole) || ARGOCD_NAMESPACE);
  const resource = manifest ? { manifest, origin: { place: within(place, "manifest") } } : applicationOf(configured);
  return { kind: "config", cluster, resource };
}

type ApplicationFields = Pick<
  ConfiguredRoot,
  "name" | "path" | "prune" | "place" | "namespace" | "valueFiles" | "values"
>;

/** An Application that syncs a path of this repository by itself. Its source has no URL, which no real one lacks. */
export function applicationOf({
  name,
  path,
  prune,
  place,
  namespace,
  valueFiles,
  values,
}: ApplicationFields): Resource {
  const helm = (valueFiles || values) && { helm: { valueFiles: valueFiles ?? [], valuesObject: values ?? {} } };
  const manifest = {
    apiVersion: API_VERSION,
    kind: "Application",
    metadata: { name, namespace: ARGOCD_NAMESPACE },
    spec: {
      source: { path, ...helm },
      destination: { server: IN_CLUSTER.server, ...(namespace && { namespace }) },
      syncPolicy: { automated: { prune } },
    },
  };
  const template = { resource: { manifest: { path }, origin: { place } }, at: [], mirrors: ["spec", "source"] };
  return { manifest, origin: { place, template } };
}
