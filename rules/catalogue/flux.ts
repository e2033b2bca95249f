import type { Rule } from "../../src/kit/index.js";

export const FLUX_RULES: readonly Rule[] = [];
