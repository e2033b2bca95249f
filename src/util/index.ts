export * from "./errors.js";
export * from "./memo.js";
export * from "./regex.js";
export * from "./semver.js";
export * from "./url.js";
export * from "./value.js";
export * from "./words.js";
