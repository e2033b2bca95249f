// All that a rule may import. Built-in rules and plugins get the same.
export * from "./argocd.js";
export * from "./core.js";
export * from "./flux.js";
export * from "./helmfile.js";
export * from "./ownership.js";
export * from "./secrets.js";
