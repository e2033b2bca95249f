import { annotationOf } from "../../kubernetes/manifest.js";
import type { Manifest } from "../../model/index.js";
import { annotationItems, isHook, syncHookAnnotation } from "./hooks.js";

/** When a sync first applies an object. */
export interface SyncStep {
  readonly phase: "PreSync" | "Sync" | "PostSync";
  readonly wave: number;
}

const PHASES = ["PreSync", "Sync", "PostSync"] as const;
const FIRST_WAVE: SyncStep = { phase: "Sync", wave: 0 };

/** argo-cd, `gitops-engine/pkg/sync/syncwaves/waves.go`, `Wave`. Undefined for a hook that no successful sync runs. */
export function syncStepOf(manifest: Manifest): SyncStep | undefined {
  const written = ["argocd.argoproj.io/sync-wave", "helm.sh/hook-weight"].map((key) => annotationOf(manifest, key));
  const wave = Number(written.find((text) => text !== undefined && /^[-+]?\d+$/.test(text)) ?? 0);
  if (!isHook(manifest)) return wave === 0 ? FIRST_WAVE : { phase: "Sync", wave };
  const annotation = syncHookAnnotation(manifest);
  const items = annotation ? annotationItems(manifest, annotation) : [];
  const phases = items.map((item) =>
    item.replace(/^pre-(?:install|upgrade)$/, "PreSync").replace(/^post-(?:install|upgrade)$/, "PostSync"),
  );
  const phase = PHASES.find((it) => phases.includes(it));
  return phase && { phase, wave };
}

export function isEarlierStep(step: SyncStep, other: SyncStep): boolean {
  return (PHASES.indexOf(step.phase) - PHASES.indexOf(other.phase) || step.wave - other.wave) < 0;
}
