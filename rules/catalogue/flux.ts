import type { Rule } from "../../src/api/index.js";
import bootstrapDecryption from "../flux-bootstrap-decryption/rule.js";
import bootstrapEdited from "../flux-bootstrap-edited/rule.js";
import dependencyCycle from "../flux-dependency-cycle/rule.js";
import dependencyMissing from "../flux-dependency-missing/rule.js";
import removedApi from "../flux-removed-api/rule.js";
import rootHoldsWorkloads from "../flux-root-holds-workloads/rule.js";
import undefinedVariable from "../flux-undefined-variable/rule.js";

export const FLUX_RULES: readonly Rule[] = [
  rootHoldsWorkloads,
  bootstrapDecryption,
  dependencyMissing,
  dependencyCycle,
  undefinedVariable,
  bootstrapEdited,
  removedApi,
];
