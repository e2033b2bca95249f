export { argocdDetails, type OverridingDirectory, type RefusedName } from "../engines/argocd/details.js";
export { isKsopsGenerator } from "../kubernetes/kinds.js";
