import { labelOf, nameOf } from "../kubernetes/manifest.js";
import { declaredResources } from "../kustomize/outermost.js";
import { type Manifest, type RenderContext, type Resource, stringAt } from "../model/index.js";
import { isCiphertext } from "../sops/index.js";
import { IN_CLUSTER, isOpen } from "./kinds.js";
import type { Application } from "./schema.js";
import { oncePerTree } from "./search.js";

export const SECRET_TYPE = "argocd.argoproj.io/secret-type";

/** A cluster as its Secret registers it. */
export interface RegisteredCluster {
  readonly secret: Resource;
  readonly name: string;
  readonly server: string;
  readonly project: string;
  /** Its name or server is encrypted or a variable, so the Secret's own name stands in. */
  readonly assumed: boolean;
}

function isClusterSecret(manifest: Manifest): boolean {
  return manifest.kind === "Secret" && labelOf(manifest, SECRET_TYPE) === "cluster";
}

/** The cluster Secrets that are applied where the owner lives, else those declared beside its root. */
export function registeredClusters(context: RenderContext): RegisteredCluster[] {
  const { tree, root } = context;
  const applied = context.filter("Secret", ({ manifest }) => isClusterSecret(manifest));
  if (applied.length > 0) return applied.map(clusterOf);
  return oncePerTree(tree, "clusters", () => declaredResources(tree, [SECRET_TYPE], isClusterSecret))
    .filter(({ directory }) => directory === undefined || directory === root.cluster)
    .map(({ resource }) => clusterOf(resource));
}

function clusterOf(secret: Resource): RegisteredCluster {
  const field = (key: string): string | undefined => {
    const [plain, encoded] = ["stringData", "data"].map((section) => stringAt(secret.manifest, section, key));
    const written = plain ?? encoded ?? "";
    if (isCiphertext(written) || isOpen(written)) return undefined;
    return plain ?? Buffer.from(written, "base64").toString();
  };
  const [name, server, standIn] = [field("name"), field("server"), nameOf(secret.manifest)];
  const assumed = name === undefined || server === undefined || secret.assumed === true;
  return { secret, name: name ?? standIn, server: server ?? name ?? standIn, project: field("project") ?? "", assumed };
}

/** The cluster of a destination, by name where a Secret gives its server one. Undefined for the owner's own. */
export function targetOf(
  app: Resource,
  { destination }: Application["spec"],
  context: RenderContext,
): string | undefined {
  const isOwn = (cluster: string): boolean => ["", IN_CLUSTER.name, IN_CLUSTER.server].includes(cluster);
  const written = normalServer(destination.server) || destination.name;
  if (isOwn(written)) return undefined;
  const known = registeredClusters(context).find(({ name, server }) => [name, normalServer(server)].includes(written));
  if (known && isOwn(normalServer(known.server))) return undefined;
  // Two installations that assume a cluster of one name, often from one shared list, do not mean the same one.
  const isAssumed = !known && app.assumed && app.origin.template && context.cluster !== IN_CLUSTER.name;
  return isAssumed ? `${context.cluster}/${written}` : known?.name || written;
}

function normalServer(server: string): string {
  return server.replace(/\/$/, "").replace(/^(https:\/\/kubernetes\.default\.svc)(\.cluster\.local)?(:443)?$/, "$1");
}
