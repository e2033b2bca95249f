import { RULES } from "../rules/index.js";
import { argocd } from "./engines/argocd/index.js";
import { flux } from "./engines/flux/index.js";
import { helmfile } from "./engines/helmfile/index.js";
import type { Registry } from "./lint/analyse.js";

/** The engines and rules that the package comes with. */
export const BUILT_IN: Registry = { engines: [flux, argocd, helmfile], rules: RULES };
