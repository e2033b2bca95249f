import type { Manifest, ObjectId, Release } from "../model/index.js";
import { isKind } from "./manifest.js";

const WORKLOADS = new Set([
  "/Pod",
  "apps/Deployment",
  "apps/StatefulSet",
  "apps/DaemonSet",
  "apps/ReplicaSet",
  "batch/Job",
  "batch/CronJob",
  "helm.toolkit.fluxcd.io/HelmRelease",
]);

/** It runs pods, or stands for a Helm release. */
export function isWorkload({ id, release }: { readonly id: ObjectId; readonly release?: Release }): boolean {
  return release !== undefined || WORKLOADS.has(`${id.group}/${id.kind}`);
}

export function isNamespace({ group, kind }: ObjectId): boolean {
  return kind === "Namespace" && group === "";
}

export function isCrd({ group, kind }: ObjectId): boolean {
  return kind === "CustomResourceDefinition" && group === "apiextensions.k8s.io";
}

export function isKsopsGenerator(manifest: Manifest): boolean {
  return isKind(manifest, "viaduct.ai", "ksops") || isKind(manifest, "viaduct.ai", "ksops-exec");
}

export const KUSTOMIZATION_FILES: readonly string[] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
