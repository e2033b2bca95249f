import { namespaceOf } from "../../../kubernetes/manifest.js";
import { declaredResources } from "../../../kustomize/outermost.js";
import {
  type ConfiguredRoot,
  type Resource,
  type Root,
  type Settings,
  type Tree,
  within,
} from "../../../model/index.js";
import { groupBy, withValue } from "../../../util/index.js";
import { DEFAULT_NAMESPACE, isKustomization, KUSTOMIZE_GROUP } from "../api.js";
import { artifactPath } from "../source/artifact.js";
import { kustomizationSpec } from "../spec.js";
import { dependenciesOf } from "./by-hand.js";
import { bootstrapRoots, selfRoots } from "./declared.js";
import { fallbackRoots } from "./fallback.js";
import { rootOf } from "./found.js";
import { syncKustomization } from "./generated.js";
import { instanceRoots } from "./instance.js";
import { stubRoots } from "./stub.js";

/** One root a directory: where several kinds claim it, the first. */
export function findRoots(tree: Tree, settings: Settings): Root[] {
  // One with no source is a fragment of a patch.
  const kustomizations = declaredResources(tree, [KUSTOMIZE_GROUP], isKustomization).filter(
    ({ resource }) => kustomizationSpec(resource.manifest).sourceRef.name,
  );
  const installed = [...bootstrapRoots(tree, kustomizations), ...stubRoots(tree), ...instanceRoots(tree)];
  const configured = settings.roots.filter(({ engine }) => engine === "flux");
  const declaredElsewhere = configured.map((root) => configRoot(root, installed));
  const selves = selfRoots(tree, settings, kustomizations, [...declaredElsewhere, ...installed]);

  const found = groupBy([...installed, ...selves], (root) => root.cluster);
  for (const { path } of configured) found.delete(artifactPath(path));
  const roots = [...declaredElsewhere, ...Array.from(found.values(), ([first]) => first)];
  const hasOwn = roots.some((root) => root.source);
  return [...roots, ...(hasOwn ? dependenciesOf(tree, roots, kustomizations) : fallbackRoots(tree, kustomizations))];
}

/** Where the repository has a root on that path too, the two are one Kustomization, which the config names. */
function configRoot(configured: ConfiguredRoot, installed: readonly Root[]): Root {
  const { name, path, cluster = name } = configured;
  const same = installed.find((root) => root.cluster === artifactPath(path));
  return { ...(same?.source ? same : rootOf("config", { resource: kustomizationOf(configured), top: "." })), cluster };
}

function kustomizationOf({ name, path, prune, variables, place, manifest: whole }: ConfiguredRoot): Resource {
  if (whole) {
    const manifest = withValue(whole, ["metadata", "namespace"], namespaceOf(whole) || DEFAULT_NAMESPACE);
    return { manifest, origin: { place: within(place, "manifest") } };
  }
  const sourceRef = { kind: "GitRepository", name: DEFAULT_NAMESPACE };
  const spec = { path, prune, sourceRef, postBuild: { substitute: variables } };
  const manifest = syncKustomization({ name, namespace: DEFAULT_NAMESPACE }, sourceRef.kind, spec);
  const template = { resource: { manifest: {}, origin: { place } }, at: [], mirrors: ["spec"] };
  return { manifest, origin: { place, template } };
}
