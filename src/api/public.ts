// What plugins get. docs/plugins.md lists these names, and a release that removes one breaks plugins.
export { isCrd, isNamespace, isWorkload } from "../kubernetes/kinds.js";
export { annotationOf, isKind, kindOf, labelOf, nameOf, namespaceOf } from "../kubernetes/manifest.js";
export type {
  AppliedObject,
  Change,
  ChangeRule,
  Cluster,
  Fix,
  FixEdit,
  Graph,
  Manifest,
  ObjectId,
  Owner,
  Place,
  Plan,
  Policy,
  Related,
  Report,
  Resource,
  Rule,
  RuleContext,
  Severity,
  Subject,
  Tree,
  TreeRule,
  Unknown,
  Update,
} from "../model/index.js";
export { hidesObjects, idText, placeOf } from "../model/index.js";
export type { KeyPath, Mapping, Value } from "../util/index.js";
export { listAt, mappingAt, stringAt, valueAt } from "../util/index.js";
export { defineRule } from "./define-rule.js";
