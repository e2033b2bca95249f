import type { Rule } from "../../src/kit/index.js";

export const HELMFILE_RULES: readonly Rule[] = [];
