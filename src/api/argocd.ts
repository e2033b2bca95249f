import type { ArgocdDetails, Owner } from "../model/index.js";

export { isKsopsGenerator } from "../kubernetes/kinds.js";
export type { ArgocdDetails, OverridingDirectory, RefusedName } from "../model/index.js";

/** What is particular to an Application or an ApplicationSet. Undefined for any other owner. */
export function argocdDetails({ details }: Owner): ArgocdDetails | undefined {
  return details.engine === "argocd" ? details : undefined;
}
