import type { Rule } from "../src/api/index.js";
import { ARGOCD_RULES } from "./catalogue/argocd.js";
import { CHANGE_RULES } from "./catalogue/change.js";
import { FLUX_RULES } from "./catalogue/flux.js";
import { HELMFILE_RULES } from "./catalogue/helmfile.js";
import { OWNERSHIP_RULES } from "./catalogue/ownership.js";
import { RECONCILE_RULES } from "./catalogue/reconcile.js";
import { SECRETS_RULES } from "./catalogue/secrets.js";

/** Where rules report one cause, the earlier one wins, so the specific ones come before the general. */
export const RULES: readonly Rule[] = [
  ...FLUX_RULES,
  ...ARGOCD_RULES,
  ...RECONCILE_RULES,
  ...HELMFILE_RULES,
  ...SECRETS_RULES,
  ...OWNERSHIP_RULES,
  ...CHANGE_RULES,
];
