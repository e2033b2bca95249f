import { annotationOf } from "../../kubernetes/manifest.js";
import type { Manifest } from "../../model/index.js";

const ARGOCD_HOOK = "argocd.argoproj.io/hook";
const HELM_HOOK = "helm.sh/hook";
const PHASES = ["PreSync", "Sync", "PostSync"];
const HELM_PHASES = ["pre-install", "pre-upgrade", "post-install", "post-upgrade"];

/** An annotation as Argo CD reads it: split at commas and trimmed, but case-sensitive. */
export function annotationItems(manifest: Manifest, key: string): string[] {
  const items = annotationOf(manifest, key)?.split(",");
  return items ? items.map((item) => item.trim()).filter(Boolean) : [];
}

/**
 * Hooks are outside what a sync compares and prunes, even if their phase is misspelt.
 * argo-cd, `gitops-engine/pkg/sync/hook/hook.go`, `IsHook`.
 */
export function isHook(manifest: Manifest): boolean {
  if (annotationOf(manifest, ARGOCD_HOOK) !== undefined) return !isSkipped(manifest);
  return ![undefined, "crd-install"].includes(annotationOf(manifest, HELM_HOOK));
}

/** `Skip` stops the apply that would put it on the live object, so it is no guard. `hook.go`, `Skip`. */
export function isSkipped(manifest: Manifest): boolean {
  const own = annotationItems(manifest, ARGOCD_HOOK);
  return own.includes("Skip") && !own.some((phase) => PHASES.includes(phase));
}

/** The annotation that makes every sync run it as a hook. Argo CD's own overrides Helm's. */
export function syncHookAnnotation(manifest: Manifest): string | undefined {
  const own = annotationItems(manifest, ARGOCD_HOOK);
  if (own.length > 0) return own.some((phase) => PHASES.includes(phase)) ? ARGOCD_HOOK : undefined;
  return annotationItems(manifest, HELM_HOOK).some((phase) => HELM_PHASES.includes(phase)) ? HELM_HOOK : undefined;
}

/**
 * `HookFailed` alone leaves a hook that succeeds in place. With no policy, a hook is deleted before each run. argo-cd,
 * `gitops-engine/pkg/sync/hook/delete_policy.go`, `DeletePolicies`.
 */
export function isDeletedEachSync(manifest: Manifest): boolean {
  const policies = [ARGOCD_HOOK, HELM_HOOK].flatMap((hook) => annotationItems(manifest, `${hook}-delete-policy`));
  return policies.length === 0 || policies.some((policy) => policy !== "HookFailed" && policy !== "hook-failed");
}

/** Helm's test and rollback hooks, which Argo CD never runs. */
export function isNeverApplied(manifest: Manifest): boolean {
  if (annotationOf(manifest, HELM_HOOK) === undefined || annotationOf(manifest, ARGOCD_HOOK) !== undefined)
    return false;
  const phases = annotationItems(manifest, HELM_HOOK);
  return phases.length > 0 && phases.every((phase) => /^test|-rollback$/.test(phase));
}
