import { isList, isMapping, type Manifest, type Mapping, mappingAt, stringAt, type Value } from "../model/index.js";
import { MASK, maskCredentials, namesCredential } from "./credentials.js";
import { applyMasks, masksIn } from "./mask-source.js";

/**
 * What is known of a value from where it stands. A `secret` is masked. In `values`, such as a chart's, any text
 * may be one. Anything `open` loses only the credentials that can be recognised in it.
 */
export type Secrecy = "secret" | "values" | "open";

interface Setting {
  readonly secrecy: Secrecy;
  /** What free-form values count as. */
  readonly values: Secrecy;
  /** Levels of YAML inside strings. */
  readonly nesting: number;
}

/** Fields whose content is up to a chart or a template. */
const FREE_FORM =
  /^(?:values|valuesObject|valuesInline|valuesContent|parameters|set|setString|substitute|secrets|env)$/;
/** Fields of free-form values that findings point at, and that say where or what rather than how to get in. */
const DESCRIPTIVE =
  /^(?:name|namespace|kind|apiVersion|op|path|chart|version|\w+[_-]version|kustomize\.buildOptions)$/i;
const SECRET_POINTER = /^\/(?:data|stringData)(?:\/|$)/;
/** A string in which a manifest, a patch or values may be written. */
const EMBEDDED = /\b(?:stringData|data|literals|value|values)["']?\s*:/;
const ASSIGNED = /([\w.-]{1,100})(["']?[ \t]*[:=][ \t]*)(?=(\S))/g;
const MOST_NESTING = 4;

/** A manifest fit to print: it keeps its shape and keys, and loses the values of Secrets and other credentials. */
export function maskManifest(manifest: Manifest): Manifest {
  return mappingAt(mask(manifest, { secrecy: "open", values: "open", nesting: 0 })) ?? {};
}

/** As `maskManifest`, but in doubt it masks, since a line of source is shown for its key more than for its value. */
export function maskDocument(document: Value, secrecy: Secrecy): Value {
  return mask(document, { secrecy, values: "values", nesting: 0 });
}

function mask(value: Value, setting: Setting): Value {
  if (isList(value)) return value.map((item) => mask(item, setting));
  if (isMapping(value)) {
    return Object.fromEntries(
      Object.entries(value).map(([key, field = null]) => [key, maskField(value, key, field, setting)]),
    );
  }
  if (value === null || value === "") return value;
  if (setting.secrecy === "open") return typeof value === "string" ? maskString(value, setting) : value;
  const harmless = setting.secrecy === "values" && (typeof value === "boolean" || /^\$\{\w+\}$/.test(String(value)));
  return harmless ? value : MASK;
}

function maskField(parent: Mapping, key: string, field: Value, setting: Setting): Value {
  const as = (secrecy: Secrecy, value = field): Value => mask(value, { ...setting, secrecy });
  if (setting.secrecy === "secret" || holdsSecret(parent, key, field)) return as("secret");
  if (key === "literals" && isList(field)) {
    return field.map((item) =>
      typeof item === "string" ? `${/^[\w.-]+=(?=[^=])/.exec(item) ?? ""}${MASK}` : as("secret", item),
    );
  }
  if (setting.secrecy === "values") return as(typeof field === "string" && DESCRIPTIVE.test(key) ? "open" : "values");
  if (key === "value" && /\/values\b|\/helm\b/.test(stringAt(parent, "path") ?? "")) return as(setting.values);
  if (!FREE_FORM.test(key)) return as("open");
  // In a helmfile, a string in such a list is the name of a file.
  return isList(field)
    ? field.map((item) => as(typeof item === "string" ? "open" : setting.values, item))
    : as(setting.values);
}

function holdsSecret(parent: Mapping, key: string, field: Value): boolean {
  if (key === "stringData") return !isSchema(field);
  if (key === "data") return parent.kind === "Secret" || isPatchOfData(parent);
  if (key === "value" && SECRET_POINTER.test(stringAt(parent, "path") ?? "")) return true;
  if (typeof field === "object" || typeof field === "boolean") return false;
  if (key === "value") return ["name", "path"].some((name) => namesCredential(stringAt(parent, name) ?? ""));
  return namesCredential(key) && !/^\$\{\w+\}$/.test(String(field));
}

/** A CRD may describe a field called `stringData`. */
function isSchema(field: Value): boolean {
  return stringAt(field, "type") === "object" && Object.values(field ?? {}).some(isMapping);
}

/** A merge patch with a `target` need not say that it is for a Secret. */
function isPatchOfData(parent: Mapping): boolean {
  return (
    parent.kind === undefined &&
    Object.keys(parent).every((key) => /^(?:data|metadata|apiVersion|\$patch)$/.test(key)) &&
    !isSchema(parent.data ?? null)
  );
}

function maskString(text: string, setting: Setting): string {
  if (!EMBEDDED.test(text)) return maskLines(text);
  const inner = { ...setting, nesting: setting.nesting + 1 };
  const masks =
    inner.nesting > MOST_NESTING
      ? undefined
      : masksIn(text, (document) => (typeof document === "string" ? maskLines(document) : mask(document, inner)));
  if (masks) return applyMasks(text, masks);
  // It does not parse, so a Secret in it cannot be told from the rest.
  return /\bSecret\b|stringData|\/data\b/.test(text) ? MASK : maskLines(text);
}

/** Text of any syntax, such as a config file or a command: a line is cut where a credential is assigned. */
function maskLines(text: string): string {
  const cut = (line: string): string => {
    for (const { 0: lead, 1: key = "", 3: first, index } of line.matchAll(ASSIGNED)) {
      if (namesCredential(key) && !/^\$\{\w+\}\s*$/.test(line.slice(index + lead.length)) && first !== "/") {
        return line.slice(0, index + lead.length) + MASK;
      }
    }
    return line;
  };
  return /[:=-]/.test(text) ? maskCredentials(text).split("\n").map(cut).join("\n") : text;
}
