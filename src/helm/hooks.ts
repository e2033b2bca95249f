import { annotationOf } from "../kubernetes/manifest.js";
import type { Manifest } from "../model/index.js";

const HOOK = "helm.sh/hook";

export function isHelmHook(manifest: Manifest): boolean {
  return annotationOf(manifest, HOOK) !== undefined;
}

export function isTestHook(manifest: Manifest): boolean {
  return /(?:^|,)\s*test(?:-success)?\s*(?:,|$)/.test(annotationOf(manifest, HOOK) ?? "");
}
