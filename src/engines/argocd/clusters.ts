import { kindOf, nameOf } from "../../kubernetes/manifest.js";
import { declaredResources } from "../../kustomize/outermost.js";
import { isUnresolvedText, type Manifest, type RenderContext, type Resource } from "../../model/index.js";
import { isCiphertext } from "../../secrets/index.js";
import { type KeyPath, type Mapping, mappingAt, remember, stringAt } from "../../util/index.js";
import { IN_CLUSTER } from "./kinds.js";
import type { Application } from "./schema.js";
import { oncePerTree } from "./search.js";

export const SECRET_TYPE = "argocd.argoproj.io/secret-type";

/** A cluster as its Secret registers it. */
export interface RegisteredCluster {
  readonly name: string;
  readonly server: string;
  readonly project: string;
  /** The Secret's `labels` and `annotations`. */
  readonly metadata: Mapping;
  /** Its name or server is encrypted, kept elsewhere or a variable, so the Secret's own name stands in. */
  readonly assumed: boolean;
  readonly secret?: Resource;
}

/** Where each kind that makes a Secret keeps that Secret's `metadata`. */
const SECRET_TEMPLATES: Readonly<Record<string, KeyPath>> = {
  Secret: [],
  SealedSecret: ["spec", "template"],
  ExternalSecret: ["spec", "target", "template"],
};

const SECRET_KINDS = Object.keys(SECRET_TEMPLATES);
const clusters = new WeakMap<Resource, RegisteredCluster>();

function secretIn(manifest: Manifest): Mapping | undefined {
  const kind = kindOf(manifest);
  return Object.hasOwn(SECRET_TEMPLATES, kind) ? mappingAt(manifest, ...(SECRET_TEMPLATES[kind] ?? [])) : undefined;
}

function isRegistration({ manifest }: Resource): boolean {
  return registersCluster(manifest);
}

function registersCluster(manifest: Manifest): boolean {
  return stringAt(secretIn(manifest), "metadata", "labels", SECRET_TYPE) === "cluster";
}

/** The clusters that the owner's Argo CD knows. What the config says of one goes over its Secret. */
export function registeredClusters(context: RenderContext): RegisteredCluster[] {
  const declared = declaredClusters(context);
  const configured = context.settings.clusters.flatMap(({ name, registration }): RegisteredCluster[] => {
    if (!registration || (registration.managedBy ?? context.cluster) !== context.cluster) return [];
    const same = declared.find((cluster) => cluster.name === name);
    const isOwn = name === context.cluster || name === IN_CLUSTER.name;
    const server =
      registration.server ?? (same && !same.assumed ? same.server : isOwn ? IN_CLUSTER.server : `https://${name}`);
    const labels = { [SECRET_TYPE]: "cluster", ...mappingAt(same?.metadata, "labels"), ...registration.labels };
    const annotations = { ...mappingAt(same?.metadata, "annotations"), ...registration.annotations };
    return [{ project: "", ...same, name, server, metadata: { labels, annotations }, assumed: false }];
  });
  return [...declared.filter(({ name }) => !configured.some((cluster) => cluster.name === name)), ...configured];
}

/** The cluster Secrets that are applied where the owner lives, else those declared beside its root. */
function declaredClusters(context: RenderContext): RegisteredCluster[] {
  const { tree, root } = context;
  const applied = SECRET_KINDS.flatMap((kind) => context.filter(kind, isRegistration));
  if (applied.length > 0) return applied.map(clusterOf);
  return oncePerTree(tree, "clusters", () => declaredResources(tree, [SECRET_TYPE], registersCluster))
    .filter(({ directory }) => directory === undefined || directory === root.cluster)
    .map(({ resource }) => clusterOf(resource));
}

function clusterOf(resource: Resource): RegisteredCluster {
  return remember(clusters, resource, () => readCluster(resource));
}

function readCluster(resource: Resource): RegisteredCluster {
  const { manifest, assumed } = resource;
  const secret = secretIn(manifest);
  const isPlain = secret === manifest;
  const field = (key: string): string | undefined => {
    const [text, data] = ["stringData", "data"].map((section) => stringAt(secret, section, key));
    const written = text ?? data ?? (isPlain ? "" : undefined);
    if (written === undefined || isCiphertext(written) || isUnresolvedText(written)) return undefined;
    return isPlain && text === undefined ? Buffer.from(written, "base64").toString() : written;
  };
  const [name, server] = [field("name"), field("server")];
  const { labels, annotations } = mappingAt(secret, "metadata") ?? {};
  return {
    name: name ?? nameOf(manifest),
    server: server ?? name ?? nameOf(manifest),
    project: field("project") ?? "",
    metadata: { labels, ...(annotations && { annotations }) },
    assumed: name === undefined || server === undefined || assumed === true,
    secret: resource,
  };
}

/** The cluster of a destination, by name where a Secret gives its server one. Undefined for the owner's own. */
export function targetOf(
  app: Resource,
  { destination }: Application["spec"],
  context: RenderContext,
): { readonly name: string; readonly server?: string; readonly secret?: Resource } | undefined {
  const isOwn = (cluster: string): boolean => ["", IN_CLUSTER.name, IN_CLUSTER.server].includes(cluster);
  const written = normalServer(destination.server) || destination.name;
  if (isOwn(written)) return undefined;
  const known = registeredClusters(context).find(({ name, server }) => [name, normalServer(server)].includes(written));
  if (known && isOwn(normalServer(known.server))) return undefined;
  // Two installations that assume a cluster of one name, often from one shared list, do not mean the same one.
  const isAssumed = !known && app.assumed && app.origin.template && context.cluster !== IN_CLUSTER.name;
  return {
    name: isAssumed ? `${context.cluster}/${written}` : known?.name || written,
    server: normalServer(known?.server ?? destination.server) || undefined,
    secret: known?.secret,
  };
}

function normalServer(server: string): string {
  return server.replace(/\/$/, "").replace(/^(https:\/\/kubernetes\.default\.svc)(\.cluster\.local)?(:443)?$/, "$1");
}
