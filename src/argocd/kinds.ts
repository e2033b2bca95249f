import { isKind } from "../kubernetes/manifest.js";
import type { Manifest } from "../model/index.js";

export const API_VERSION = "argoproj.io/v1alpha1";
export const IN_CLUSTER = { name: "in-cluster", server: "https://kubernetes.default.svc" } as const;
export const RESOURCES_FINALIZER = "resources-finalizer.argocd.argoproj.io";

/** Marks the stand-in for an Application whose name is generated twice: Argo CD leaves the live one as it is. */
export const CONTESTED = "gitops-lint/contested";

export function isApplication(manifest: Manifest): boolean {
  return isKind(manifest, "argoproj.io", "Application");
}

export function isApplicationSet(manifest: Manifest): boolean {
  return isKind(manifest, "argoproj.io", "ApplicationSet");
}

/** The text still holds a template tag, a variable, or the stand-in for something about an unknown cluster. */
export function isOpen(text: string): boolean {
  return /\{\{|\$\{|<<|<no value>/.test(text);
}
