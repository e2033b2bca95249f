import type { Rule } from "../../src/kit/index.js";

export const OWNERSHIP_RULES: readonly Rule[] = [];
