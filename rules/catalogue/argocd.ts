import type { Rule } from "../../src/kit/index.js";

export const ARGOCD_RULES: readonly Rule[] = [];
