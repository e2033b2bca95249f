import { annotationOf, kindOf } from "../kubernetes/manifest.js";
import type { Manifest } from "../model/index.js";

export const HOOK = "helm.sh/hook";

function itemsOf(manifest: Manifest, annotation: string): string[] {
  const items = annotationOf(manifest, annotation)?.toLowerCase().split(",") ?? [];
  return items.map((item) => item.trim());
}

export function isHelmHook(manifest: Manifest): boolean {
  return annotationOf(manifest, HOOK) !== undefined;
}

export function isTestHook(manifest: Manifest): boolean {
  return itemsOf(manifest, HOOK).some((event) => event === "test" || event === "test-success");
}

/**
 * A hook that no install or upgrade runs, or that Helm deletes once it has succeeded, as it never does a CRD
 * (`pkg/action/hooks.go`, `deleteHookByPolicy`).
 */
export function isTransientHook(manifest: Manifest): boolean {
  if (!isHelmHook(manifest)) return false;
  const runs = itemsOf(manifest, HOOK).some((event) => /-(?:install|upgrade)$/.test(event));
  return (
    !runs ||
    (kindOf(manifest) !== "CustomResourceDefinition" &&
      itemsOf(manifest, `${HOOK}-delete-policy`).includes("hook-succeeded"))
  );
}

/** With no delete policy, Helm deletes a hook before it runs it again (`pkg/action/hooks.go`, `hookSetDeletePolicy`). */
export function isRecreatedByUpgrade(manifest: Manifest): boolean {
  if (!itemsOf(manifest, HOOK).some((event) => event.endsWith("-upgrade")) || isTransientHook(manifest)) return false;
  const policies = itemsOf(manifest, `${HOOK}-delete-policy`);
  return policies.length === 0 || policies.includes("before-hook-creation");
}
