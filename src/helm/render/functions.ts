/** What Helm adds to Sprig, or changes in it (`pkg/engine/funcs.go`). */
import {
  asString,
  type Budget,
  Dict,
  fromJson,
  type GoValue,
  guessOf,
  HIDDEN,
  isNil,
  isSlice,
  kindName,
  type Library,
  methodOf,
  NIL_SLICE,
  OMITTED,
  parseMarkedYaml,
  QuotingError,
  Struct,
  standardFunctions,
  tainted,
  taintOf,
  toGoYaml,
  typeName,
  UnknownValue,
  withTaints,
} from "../../gotemplate/engine.js";
import type { StandInMaker } from "./stand-ins.js";
import { toToml } from "./toml.js";

/** Helm has these, or its next release will, and we do not. A chart that calls one is an unknown. */
const UNSUPPORTED = `call fromToml mustToDuration durationSeconds durationMilliseconds durationMicroseconds
  durationNanoseconds durationMinutes durationHours durationDays durationWeeks durationRoundTo durationTruncateTo`.split(
  /\s+/,
);

/** With `hasUnseenValues`, what a chart demands may be among them, so it is not refused. */
export function helmFunctions(standIn: StandInMaker, hasUnseenValues: boolean): Library {
  // We do not tell `int` from `int64`, so an answer that depends on it is a guess.
  const typed = (value: GoValue, answer: (type: string) => GoValue, name = typeOf): GoValue => {
    if (typeof value !== "bigint") return answer(name(value));
    return answer("int") === answer("int64") ? answer("int") : standIn(answer("int64"), HIDDEN);
  };
  const paths = ["Base", "Clean", "Dir", "Ext", "IsAbs"].map((name) => [
    `os${name}`,
    standardFunctions().get(name.replace(/^./, (initial) => initial.toLowerCase()))?.run,
  ]);
  const own: Library = {
    required: (message, value) => {
      if (!isNil(value) && value !== "") return value;
      return hasUnseenValues ? standIn("", HIDDEN) : new QuotingError("a required value is missing", asString(message));
    },
    fail: (message) => (hasUnseenValues ? "" : new QuotingError("the chart calls fail", asString(message))),
    // `.Capabilities.APIVersions` must hear of the question, as it does through its own method.
    has(item, list) {
      const ask = typeof item === "string" ? methodOf(list, "Has") : undefined;
      return ask ? ask.call(this, item) : standardFunctions().get("has")?.run.call(this, item, list);
    },
    getHostByName: (_name) => "",
    toYamlPretty: (value) => toGoYaml(value, true),
    toToml: (value) => toToml(value),
    mustToToml: (value) => toToml(value),
    fromYaml(text) {
      return decoded(fromYaml(asString(text), this), new Dict(), standIn);
    },
    fromYamlArray(text) {
      return decoded(fromYaml(asString(text), this), [], standIn);
    },
    fromJson(text) {
      return decoded(fromJson(text, this), new Dict(), standIn);
    },
    fromJsonArray(text) {
      return decoded(fromJson(text, this), NIL_SLICE, standIn);
    },
    kindOf: (value) => typed(value, (kind) => kind, kindName),
    kindIs: (kind, value) => typed(value, (actual) => actual === asString(kind), kindName),
    typeOf: (value) => typed(value, (type) => type),
    typeIs: (type, value) => typed(value, (actual) => actual === asString(type)),
    typeIsLike: (type, value) => typed(value, (actual) => actual === asString(type)),
  };
  const unsupported = UNSUPPORTED.map((name) => [name, () => new UnknownValue(name)]);
  return { ...Object.fromEntries([...paths, ...unsupported]), ...own };
}

/** Values, `dict` and `list` all give these two types. */
function typeOf(value: GoValue): string {
  if (isSlice(value)) return "[]interface {}";
  if (!(value instanceof Dict) || value instanceof Struct) return typeName(value);
  return value.zero === "" ? "map[string]string" : "map[string]interface {}";
}

/** Undefined if it is not YAML. */
function fromYaml(text: string, budget: Budget): GoValue {
  budget.spend(text.length / 4);
  const { documents, error, isErrorInDoubt, tainted: paths } = parseMarkedYaml(text, budget.file);
  if (isErrorInDoubt) throw new UnknownValue("fromYaml");
  const value = error ? undefined : withTaints(documents[0] ?? null, paths);
  return isNil(value) ? tainted(value, taintOf(text, error ? OMITTED : 0)) : value;
}

/** Helm gives an error inside the result. We do not have Go's text for it, so that is a stand-in. */
function decoded(value: GoValue, empty: Dict | readonly GoValue[], standIn: StandInMaker): GoValue {
  const guess = guessOf(value);
  if (guess === null) return tainted(empty, taintOf(value));
  if (isSlice(empty) ? isSlice(guess) : guess instanceof Dict) return value;
  const message = standIn("error unmarshaling", HIDDEN);
  return tainted(isSlice(empty) ? [message] : new Dict([["Error", message]]), taintOf(value));
}
