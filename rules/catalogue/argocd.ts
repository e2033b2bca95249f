import type { Rule } from "../../src/api/index.js";
import applicationSetCollision from "../argocd-applicationset-collision/rule.js";
import directoryHidesKustomize from "../argocd-directory-hides-kustomize/rule.js";
import recurseWithKsops from "../argocd-recurse-with-ksops/rule.js";
import unstableSecret from "../argocd-unstable-secret/rule.js";
import ksopsMisconfigured from "../ksops-misconfigured/rule.js";

export const ARGOCD_RULES: readonly Rule[] = [
  recurseWithKsops,
  directoryHidesKustomize,
  applicationSetCollision,
  ksopsMisconfigured,
  unstableSecret,
];
