// All that a built-in rule may import. Only the names in `public.ts` leave the package; the rest may change freely.
export * from "./argocd.js";
export * from "./core.js";
export * from "./flux.js";
export * from "./helmfile.js";
export * from "./public.js";
export * from "./secrets.js";
