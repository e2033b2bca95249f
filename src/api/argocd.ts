export { argocdDetails, type OverridingDirectory, type RefusedName } from "../engines/argocd/details.js";
export { isEarlierStep, type SyncStep, syncStepOf } from "../engines/argocd/waves.js";
export { isKsopsGenerator } from "../kubernetes/kinds.js";
