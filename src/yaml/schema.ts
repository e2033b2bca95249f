import yaml from "js-yaml";

/**
 * Go has two readings of a plain scalar. `kustomize` is that of resource files, where `yes` is a string.
 * `kubernetes` is that of kubectl, Argo CD directories, Helm and kustomization files, where it is a boolean.
 */
export type Dialect = "kustomize" | "kubernetes";

type Scalar = null | boolean | number | string;

const INTEGER = /^[-+]?(?:0[bB][01]+|0[oO]?[0-7]+|0[xX][0-9a-fA-F]+|0|[1-9][0-9]*)$/;
const FLOAT = /^[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?$/;
const NUMERIC_START = /^[-+.0-9]/;
const TRUE = /^(?:true|True|TRUE|y|Y|yes|Yes|YES|on|On|ON)$/;
const FALSE = /^(?:false|False|FALSE|n|N|no|No|NO|off|Off|OFF)$/;
const TIMESTAMP = /^(\d{4})-(\d\d?)-(\d\d?)(?:([Tt]| +)(\d\d?):(\d\d?):(\d\d?)(\.\d+)?(Z|[-+]\d\d:\d\d)?)?$/;

/** js-yaml needs a tag for each type. No file uses this one. */
const ANY_PLAIN = "any plain scalar";

function scalarType(tag: string, test: (text: string) => boolean, construct: (text: string) => unknown): yaml.Type {
  const resolve = (text: string | null): boolean => text !== null && test(text);
  return new yaml.Type(`tag:yaml.org,2002:${tag}`, { kind: "scalar", resolve, construct });
}

function numberType(tag: string, pattern: RegExp, parse: (digits: string) => number): yaml.Type {
  const construct = (text: string): number => parse(text.replaceAll("_", ""));
  // What overflows a float, such as the commit id 1e9999, stays a string.
  const test = (text: string): boolean =>
    NUMERIC_START.test(text) && pattern.test(text.replaceAll("_", "")) && Number.isFinite(construct(text));
  return scalarType(tag, test, construct);
}

function parseInteger(text: string): number {
  const magnitude = Number(text.replace(/^[-+]/, "").replace(/^0(?=[0-7])/, "0o"));
  return text.startsWith("-") ? 0 - magnitude : magnitude;
}

/** Kustomize reads a date as a time, and writes it back in RFC 3339. */
function rewrittenTime(text: string): string | undefined {
  const match = text[4] === "-" ? TIMESTAMP.exec(text) : null;
  if (!match) return undefined;
  const [, year, month, day, separator = " ", hour, minute, second, fraction = "", zone] = match;
  if (separator.startsWith(" ") !== (zone === undefined)) return undefined;
  const pad = (digits = "0"): string => digits.padStart(2, "0");
  const time = `${year}-${pad(month)}-${pad(day)}T${pad(hour)}:${pad(minute)}:${pad(second)}`;
  if (!new Date(`${time}Z`).toJSON()?.startsWith(time)) return undefined;
  return time + fraction.slice(0, 10).replace(/\.?0*$/, "") + (zone ?? "Z").replace(/[-+]00:00/, "Z");
}

const numbers = [numberType("int", INTEGER, parseInteger), numberType("float", FLOAT, Number)];
const merge = scalarType("merge", (text) => text === "<<", String);
const times = scalarType("timestamp", (text) => rewrittenTime(text) !== undefined, rewrittenTime);
const isTrue = (text: string): boolean => TRUE.test(text);
const booleans = scalarType("bool", (text) => isTrue(text) || FALSE.test(text), isTrue);
const strictBooleans = scalarType("bool", (text) => /^(?:true|True|TRUE|false|False|FALSE)$/.test(text), isTrue);
const nulls = new yaml.Type("tag:yaml.org,2002:null", {
  kind: "scalar",
  resolve: (text: string | null) => /^(?:~|null|Null|NULL|)$/.test(text ?? ""),
  construct: () => null,
});
const KUSTOMIZE_TYPES = [nulls, strictBooleans, ...numbers, times];

// Go keeps the value under a tag that it does not know. With no value, as in `operator: !=`, that is an empty string.
const anyTag = (["scalar", "sequence", "mapping"] as const).map(
  (kind) => new yaml.Type("", { kind, multi: true, construct: (value) => value ?? "" }),
);

/**
 * A schema that tries `types` only on a scalar which `start` admits. js-yaml would put every key and word to each in turn.
 * A tag still names any of them.
 */
function schemaOf(start: RegExp, types: readonly yaml.Type[]): yaml.Schema {
  // js-yaml constructs a scalar straight after it has resolved it.
  let resolved: yaml.Type | undefined;
  const resolve = (text: string): boolean => {
    resolved = start.test(text) ? types.find((type) => type.resolve(text)) : undefined;
    return resolved !== undefined;
  };
  const plain = scalarType(ANY_PLAIN, resolve, (text) => resolved?.construct(text));
  return yaml.FAILSAFE_SCHEMA.extend({ implicit: [merge, plain], explicit: [...types, ...anyTag] });
}

export const SCHEMAS: Readonly<Record<Dialect, yaml.Schema>> = {
  kustomize: schemaOf(/^(?:[-+.\d~]|(?:null|true|false)$)/i, KUSTOMIZE_TYPES),
  kubernetes: schemaOf(/^(?:[-+.\d~]|[tfyno]\w{0,4}$)/i, [nulls, booleans, ...numbers]),
};

/** Reads every scalar as its text, and `<<` as a key like any other. */
export const TEXT_SCHEMA: yaml.Schema = yaml.FAILSAFE_SCHEMA.extend({ explicit: anyTag });

/** Starts each plain scalar, key or value, that `SPELLING_SCHEMA` reads. No YAML text can hold it. */
export const PLAIN = "\0";

/** Reads every scalar as its text, so that it shows which were quoted. Only a key with no value gives null. */
export const SPELLING_SCHEMA: yaml.Schema = yaml.FAILSAFE_SCHEMA.extend({
  implicit: [
    merge,
    scalarType(
      ANY_PLAIN,
      () => true,
      (text) => PLAIN + text,
    ),
  ],
  explicit: anyTag,
});

/** What kustomize makes of this text where it stands unquoted. */
export function plainValue(text: string): Scalar {
  const type = KUSTOMIZE_TYPES.find((candidate) => candidate.resolve(text));
  return type ? (type.construct(text) as Scalar) : text;
}

const NOT_A_WORD = /^(?:$|[-+.\d~]|[tfyno]\w{0,4}$)/i;
const NOT_FINITE = /^(?:[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/;

/** Whether Go's writer takes this text for a string where it stands unquoted. If not, it quotes it. */
export function isPlainString(text: string): boolean {
  if (!NOT_A_WORD.test(text)) return true;
  return !NOT_FINITE.test(text) && ![nulls, booleans, ...numbers, times].some((type) => type.resolve(text));
}

/** js-yaml refuses a tag on the first key of a mapping that has an anchor, where yq writes `!!merge <<`. Offsets stay. */
export function withoutMergeTags(text: string): string {
  return text.includes("!!merge") ? text.replaceAll(/^( *)!!merge <<:/gm, "$1<<        :") : text;
}
