import type { Rule } from "../../src/kit/index.js";

export const SECRETS_RULES: readonly Rule[] = [];
