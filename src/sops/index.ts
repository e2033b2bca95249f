export { hasSopsMetadata, isCiphertext, isSopsFile, isSopsText } from "./ciphertext.js";
export { MASK, maskCredentials } from "./credentials.js";
export { maskManifest } from "./mask.js";
