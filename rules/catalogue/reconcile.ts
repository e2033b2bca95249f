import type { Rule } from "../../src/api/index.js";
import invalidSpec from "../flux-invalid-spec/rule.js";
import namespaceMissing from "../flux-namespace-missing/rule.js";
import sourceMissing from "../flux-source-missing/rule.js";
import nonStringValue from "../non-string-value/rule.js";

/** What builds, and yet stalls its owner. */
export const RECONCILE_RULES: readonly Rule[] = [namespaceMissing, sourceMissing, invalidSpec, nonStringValue];
