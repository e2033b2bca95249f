/** What a tool needs to build its own engine on ours, as Helm does. */
export { bytesOf, stringOf } from "./bytes.js";
export * from "./data.js";
export { formatValue, typeName } from "./format.js";
export { fromJson } from "./functions/encodings.js";
export { standardFunctions } from "./functions/index.js";
export { ParseError } from "./lex.js";
export { Budget } from "./limits.js";
export { type MarkedYaml, parseMarkedYaml, type TaintedPath, withTaints } from "./marked-yaml.js";
export { isBlank, parseTemplate } from "./parse.js";
export type { Template, TemplateNode } from "./syntax.js";
export * from "./taint.js";
export { TaintedExecution } from "./tainted-execution.js";
export { type Definitions, type Output, QuotingError } from "./text-execution.js";
export { toGoYaml } from "./to-yaml.js";
