import type { Rule } from "../../src/kit/index.js";

export const CHANGE_RULES: readonly Rule[] = [];
