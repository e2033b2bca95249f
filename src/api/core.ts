export { isTestHook } from "../helm/hooks.js";
export { mergeLayers, placeOfValue } from "../helm/values.js";
export { apiVersionOf, groupOf, idOf, versionOf } from "../kubernetes/manifest.js";
export { configMadeBy, productionOf } from "../kubernetes/producers.js";
export type { NeededConfig } from "../kubernetes/references.js";
export { configNeededBy } from "../kubernetes/references.js";
export { definedKind, isPermanentNamespace } from "../kubernetes/scope.js";
export { nonStringFields, podTemplatePath } from "../kubernetes/string-fields.js";
export { isKustomizationFile } from "../kustomize/file-name.js";
export { isChartTemplate } from "../kustomize/outermost.js";
export type {
  Build,
  Dropped,
  Failure,
  Force,
  Input,
  Release,
  RenderedChart,
  Route,
  Source,
  StrandedRoot,
  SuppressionRule,
  SuppressionUse,
  Unchecked,
  ValueHazard,
  ValueLayer,
} from "../model/index.js";
export { failsToBuild, idKey, isRelease, isStuck, isUnresolved, placeKey, unedited, within } from "../model/index.js";
export { type ChartPair, chartPairs } from "../plan/charts/pairs.js";
export { awaitsAdoption, describeGuards, type Guard, guardEdit, guardsFor, mustStay } from "../plan/guards.js";
export { applierOf } from "../plan/subjects.js";
export { ancestorsOf, baseName, isExamplePath, isInside, joinPath, parentOf } from "../tree/paths.js";
export { filesMatching, manifestsWith } from "../tree/search.js";
export { textOf } from "../tree/text.js";
export {
  count,
  fieldName,
  forEachLeaf,
  groupBy,
  isList,
  isMapping,
  isPlaceholder,
  isSameValue,
  listed,
  nearMiss,
  remember,
  withValue,
} from "../util/index.js";
export { loadYaml } from "../yaml/parse.js";
