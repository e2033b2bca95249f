import type { Rule } from "../../src/api/index.js";
import duplicateObject from "../argocd-duplicate-object/rule.js";
import projectDenies from "../argocd-project-denies/rule.js";
import syncOrder from "../argocd-sync-order/rule.js";
import crdOrder from "../flux-crd-order/rule.js";
import invalidSpec from "../flux-invalid-spec/rule.js";
import namespaceMissing from "../flux-namespace-missing/rule.js";
import sourceMissing from "../flux-source-missing/rule.js";
import nonStringValue from "../non-string-value/rule.js";
import sealedSecretScope from "../sealed-secret-scope/rule.js";

/** What builds, and yet stalls its owner. */
export const RECONCILE_RULES: readonly Rule[] = [
  namespaceMissing,
  sourceMissing,
  invalidSpec,
  crdOrder,
  nonStringValue,
  projectDenies,
  duplicateObject,
  syncOrder,
  sealedSecretScope,
];
