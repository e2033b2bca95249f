export { resourcesIn } from "../kubernetes/manifest.js";
export type {
  CreationRule,
  EncryptionScope,
  Exposure,
  Field,
  KeyGroups,
  PrivateKey,
  SopsMetadata,
  ValuesDocument,
} from "../secrets/index.js";
export {
  creationRulesFor,
  exposureOf,
  isCiphertext,
  isSopsFile,
  isSopsText,
  matchingRules,
  privateKeysIn,
  readValues,
  secretFields,
  sopsFiles,
} from "../secrets/index.js";
export { forEachLeaf } from "../util/index.js";
