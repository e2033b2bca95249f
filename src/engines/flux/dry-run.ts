import { groupOf, idOf, kindOf, nameOf, namespaceOf } from "../../kubernetes/manifest.js";
import { isNamespaced } from "../../kubernetes/namespaced.js";
import { definedKind, isClusterScoped } from "../../kubernetes/scope.js";
import { nonStringFields } from "../../kubernetes/string-fields.js";
import { type ApplyRefusal, idText, type Lookup, type Manifest, type Resource } from "../../model/index.js";
import { fieldName, type KeyPath } from "../../util/index.js";
import { specProblems } from "./crd/validate.js";
import { skipMarker } from "./policy.js";

/**
 * Why the server-side dry run stops the apply, and with it the prune: fluxcd/pkg, `ssa/manager_apply.go`, `ApplyAll`.
 * `withoutNamespace` are those of the resources that lack one.
 */
export function dryRunRefusal(
  resources: readonly Resource[],
  withoutNamespace: readonly Resource[],
): ApplyRefusal | undefined {
  const nameIn = ({ manifest }: Resource): string => idText(idOf(manifest));
  if (withoutNamespace[0]) return { message: `${nameIn(withoutNamespace[0])} has no namespace`, withoutNamespace };
  for (const resource of resources) {
    const field = nonStringFields(resource.manifest).find((path) => !isOwnLabel(path));
    const problem = field
      ? `has a ${fieldName(field)} that is not a string`
      : specProblems(resource).find(({ certain }) => certain)?.message;
    if (problem && isDryRun(resource)) return { message: `${nameIn(resource)} ${problem}` };
  }
  return undefined;
}

/** The resources that are known to need a namespace and have none. `cluster` has the CRDs, if they can be looked up. */
export function lackingNamespace(resources: readonly Resource[], cluster: Lookup | undefined): Resource[] {
  const needsOne = (manifest: Manifest): boolean => {
    const [group, kind] = [groupOf(manifest), kindOf(manifest)];
    if (isClusterScoped(group, kind)) return false;
    if (isNamespaced(group, kind)) return true;
    const defined = cluster?.filter("CustomResourceDefinition", isCertain).map((crd) => definedKind(crd.manifest));
    return defined?.find((it) => it?.group === group && it.kind === kind)?.clusterScoped === false;
  };
  return resources.filter((it) => !namespaceOf(it.manifest) && needsOne(it.manifest) && isDryRun(it));
}

function isCertain({ assumed }: Resource): boolean {
  return !assumed;
}

/** Labels that do not parse are replaced by the owner's, not refused: fluxcd/pkg, `ssa/manager.go`, `SetOwnerLabels`. */
export function isOwnLabel(path: KeyPath): boolean {
  return path[0] === "metadata" && path[1] === "labels";
}

/** Whether it surely reaches the server as it is rendered here. */
function isDryRun({ manifest, assumed }: Resource): boolean {
  return !assumed && nameOf(manifest) !== "" && !skipMarker(manifest);
}
