export { resourcesIn } from "../kubernetes/manifest.js";
export { forEachLeaf } from "../model/index.js";
export type {
  CreationRule,
  Exposure,
  Field,
  KeyGroups,
  PrivateKey,
  Scope,
  SopsMetadata,
  ValuesDocument,
} from "../sops/index.js";
export {
  creationRulesFor,
  exposureOf,
  isCiphertext,
  isSopsFile,
  isSopsText,
  privateKeysIn,
  readValues,
  secretFields,
  sopsFiles,
} from "../sops/index.js";
