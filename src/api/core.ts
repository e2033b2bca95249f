export { immutableChange } from "../kubernetes/immutable.js";
export { isCrd, isNamespace, isWorkload } from "../kubernetes/kinds.js";
export {
  annotationOf,
  apiVersionOf,
  groupOf,
  isKind,
  kindOf,
  labelOf,
  nameOf,
  namespaceOf,
  versionOf,
} from "../kubernetes/manifest.js";
export { isPermanentNamespace } from "../kubernetes/scope.js";
export type {
  AppliedObject,
  BlindSpot,
  Build,
  Change,
  ChangeRule,
  Cluster,
  Dropped,
  Failure,
  Fix,
  FixEdit,
  Force,
  Graph,
  Input,
  Manifest,
  ObjectId,
  Owner,
  Place,
  Plan,
  Policy,
  Related,
  Release,
  Report,
  Resource,
  Route,
  Rule,
  RuleContext,
  Severity,
  Source,
  StrandedRoot,
  Subject,
  SuppressionRule,
  SuppressionUse,
  Tree,
  TreeRule,
  Unknown,
  Update,
} from "../model/index.js";
export { hidesObjects, idKey, idText, isStuck, isUnresolved, placeKey, placeOf, within } from "../model/index.js";
export { ancestorsOf, baseName, isInside, joinPath, parentOf } from "../tree/paths.js";
export { filesMatching } from "../tree/search.js";
export { textOf } from "../tree/text.js";
export type { KeyPath, Mapping, Value } from "../util/index.js";
export {
  count,
  groupBy,
  isList,
  isMapping,
  isPlaceholder,
  listAt,
  listed,
  mappingAt,
  nearMiss,
  remember,
  stringAt,
  valueAt,
} from "../util/index.js";
export { defineRule } from "./define-rule.js";
