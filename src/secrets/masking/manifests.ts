import type { Manifest } from "../../model/index.js";
import { isList, isMapping, type Mapping, mappingAt, stringAt, type Value } from "../../util/index.js";
import { redactValues } from "../redact.js";
import { strayKeys } from "../secret-fields.js";
import { MASK, maskAssignments, maskLiteral, maskPointer, maskSource, namesCredential } from "./credentials.js";
import { applyMasks, masksIn } from "./yaml-text.js";

/**
 * What is known of a value from where it stands. A `secret` is masked. In `values`, such as a chart's, any text
 * may be one. What is `open` loses only the credentials that can be recognised in it.
 */
export type Secrecy = "secret" | "values" | "open";

interface MaskContext {
  readonly secrecy: Secrecy;
  /** What free-form values count as. */
  readonly values: Secrecy;
  /** What the values of a patch count as, by its target. */
  readonly patched: Secrecy;
  /** Levels of YAML inside strings. */
  readonly nesting: number;
}

/** Fields whose content is up to a chart or a template. */
const FREE_FORM = /^(?:values(?:Object|Inline|Content)?|parameters|set(?:String)?|substitute|secrets|env)$/;
/** Fields of free-form values that findings point at. */
const DESCRIPTIVE = /^(?:path|image|\w+[_-]version|kustomize\.buildOptions)$/i;
const NAMING = /^(?:name|namespace|kind|secretName|claimName|serviceAccountName|existingSecret|existingClaim)$/;
const WORD = /^(?:[A-Z]?[a-z]{2,16}|[A-Z]{2,16}|[a-zA-Z]\d[a-z]?)$/;
/** The fields of a Secret, or of an encrypted manifest, that say which object it is. */
const ENVELOPE = /^(?:apiVersion|kind|metadata|type|immutable|sops|\$patch)$/;
const SECRET_POINTER = /^[./]*(?:data|stringData)\b/i;
const SOURCES = /^(?:files|envs?)$/;
const GENERATOR_FIELD = /^(?:name|namespace|type|behavior|options|literals)$/;
const VARIABLE = /^\$\{\w+\}$/;
/** A string in which a manifest, a patch or values may be written. */
const EMBEDDED =
  /\b(?:stringData|data|literals|values?)["']?\s*:|(?:password|secret|token|key)["']?:[ \t]*(?:[|>]|\r?\n)/i;
const MOST_NESTING = 4;
const OPEN: MaskContext = { secrecy: "open", values: "open", patched: "open", nesting: 0 };

/** A manifest fit to print: it keeps its shape and keys, and loses the values of Secrets and other credentials. */
export function maskManifest(manifest: Manifest): Manifest {
  return mappingAt(mask(manifest, OPEN)) ?? {};
}

/** The objects of one build, also without the `secretValues` that it carried out of Secrets. */
export function maskManifests(manifests: readonly Manifest[], secretValues: readonly string[] = []): Manifest[] {
  return redactValues(manifests.map(maskManifest), secretValues);
}

/** As `maskManifest`, but in doubt it masks, since a line of source is shown for its key more than for its value. */
export function maskDocument(document: Value, secrecy: Secrecy): Value {
  const context: MaskContext = { secrecy, values: "values", patched: "values", nesting: 0 };
  if (secrecy !== "secret" || !isMapping(document)) return mask(document, context);
  const isOpen = (key: string): boolean => (document.kind ? ENVELOPE.test(key) : key === "sops");
  return mapFields(document, (key, field) => mask(field, isOpen(key) ? { ...context, secrecy: "open" } : context));
}

function mapFields(mapping: Mapping, map: (key: string, field: Value) => Value): Mapping {
  return Object.fromEntries(Object.entries(mapping).map(([key, field = null]) => [key, map(key, field)]));
}

function mask(value: Value, context: MaskContext): Value {
  if (isList(value))
    return value.map((item, index) => (followsCredentialFlag(value[index - 1], item) ? MASK : mask(item, context)));
  if (isMapping(value)) return mapFields(value, (key, field) => maskField(value, key, field, context));
  if (value === null || value === "") return value;
  if (context.secrecy === "open") return typeof value === "string" ? maskString(value, context) : value;
  const harmless = context.secrecy === "values" && (typeof value === "boolean" || VARIABLE.test(String(value)));
  return harmless ? value : MASK;
}

function maskField(parent: Mapping, key: string, field: Value, context: MaskContext): Value {
  const as = (secrecy: Secrecy, value = field): Value => mask(value, { ...context, secrecy });
  if (isSecretData(parent, key, field)) return maskData(field);
  if (isCredential(parent, key, field)) return MASK;
  if (context.secrecy === "secret") return as("secret");
  if (key === "literals") return isList(field) ? field.map(maskLiteral) : as("secret");
  if (parent.kind === "SecretGenerator" && SOURCES.test(key)) return as(context.secrecy, maskSources(field));
  if (key === "secretGenerator" && isList(field)) return as(context.secrecy, field.map(maskGeneratorSources));
  if (context.secrecy === "values" && isPlainName(key, field)) return field;
  if (context.secrecy === "values") return as(typeof field === "string" && DESCRIPTIVE.test(key) ? "open" : "values");
  if (key === "value" && /\/(?:values|helm)\b/.test(stringAt(parent, "path") ?? "")) return as(context.values);
  if (key === "patch") return mask(field, { ...context, patched: patchSecrecy(parent, context) });
  if (parent.op !== undefined) return maskOperationField(parent, key, field, context);
  if (!FREE_FORM.test(key)) return as("open");
  if (!isList(field)) return as(context.values);
  // In a helmfile, a string in such a list is the name of a file.
  return field.map((item) => as(typeof item === "string" ? "open" : context.values, item));
}

/** The name of a variable, a parameter or an object gives nothing away. What is not made of words may be a stray value. */
function isPlainName(key: string, field: Value): boolean {
  return (
    NAMING.test(key) &&
    typeof field === "string" &&
    field.split(/[-_./]|(?<=[a-z])(?=[A-Z])/).every((word) => WORD.test(word))
  );
}

function patchSecrecy(entry: Mapping, { values }: MaskContext): Secrecy {
  const kind = stringAt(entry, "target", "kind");
  if (kind === undefined) return values;
  return /\bSecret\b/.test(kind) ? "secret" : "open";
}

/** A patch that fails may have any path, so only its target, not its path, can show that a value is no secret. */
function maskOperationField(operation: Mapping, key: string, field: Value, context: MaskContext): Value {
  if (context.patched === "open" || key === "op") return mask(field, context);
  if (key === "path" || key === "from") return typeof field === "string" ? maskPointer(field) : MASK;
  const isMetadata =
    key === "value" && /^\/metadata\/(?:name|namespace|labels|annotations)/.test(String(operation.path));
  return mask(field, isMetadata ? context : { ...context, secrecy: context.patched });
}

function maskSources(entries: Value): Value {
  if (isList(entries)) return entries.map(maskSources);
  return typeof entries === "string" ? maskSource(entries) : mask(entries, { ...OPEN, secrecy: "secret" });
}

/** Any field but a generator's own is a misspelt list, or an entry that slipped out of one. */
function maskGeneratorSources(generator: Value): Value {
  if (!isMapping(generator)) return maskSources(generator);
  return mapFields(generator, (key, field) => {
    if (SOURCES.test(key)) return maskSources(field);
    return GENERATOR_FIELD.test(key) ? field : mask(field, { ...OPEN, secrecy: "secret" });
  });
}

function isSecretData(parent: Mapping, key: string, field: Value): boolean {
  if (key === "value") return SECRET_POINTER.test(stringAt(parent, "path") ?? "");
  // A CRD may describe a field of that name.
  if (key === "stringData") return stringAt(field, "type") !== "object";
  // With metadata it is a Secret, rather than a reference to one, and a misspelt or misplaced field counts too.
  return parent.kind === "Secret" && (key === "data" || (isMapping(parent.metadata) && !ENVELOPE.test(key)));
}

/** The entries of a Secret are text. Anything else is a value that YAML took for structure. */
function maskData(data: Value): Value {
  const hidden = (value: Value | undefined): Value => (value === null || value === "" ? value : MASK);
  if (!isMapping(data)) return hidden(data);
  const strays = strayKeys(data);
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [strays.has(key) ? MASK : key, hidden(value)]));
}

function isCredential(parent: Mapping, key: string, field: Value): boolean {
  if (typeof field === "object" || typeof field === "boolean" || field === "" || VARIABLE.test(`${field}`))
    return false;
  const names = key === "value" ? [stringAt(parent, "name"), stringAt(parent, "path")] : [key];
  return names.some((name) => namesCredential(name ?? ""));
}

/** As in `args: [--password, hunter2]`. */
function followsCredentialFlag(previous: Value | undefined, item: Value): boolean {
  const isFlag = typeof previous === "string" && /^--?[\w.-]+$/.test(previous) && namesCredential(previous);
  return isFlag && typeof item !== "object" && !/^[-$]/.test(String(item));
}

function maskString(text: string, context: MaskContext): string {
  if (context.patched !== "secret" && !EMBEDDED.test(text)) return maskAssignments(text);
  const inner = { ...context, nesting: context.nesting + 1 };
  const masks = inner.nesting > MOST_NESTING ? undefined : masksIn(text, (document) => maskEmbedded(document, inner));
  if (masks) return maskAssignments(applyMasks(text, masks));
  // It does not parse, so a Secret in it cannot be told from the rest.
  return context.patched === "secret" || /\bSecret\b|stringData|\/data\b/.test(text) ? MASK : maskAssignments(text);
}

function maskEmbedded(document: Value, context: MaskContext): Value {
  if (typeof document === "string") return document;
  const masked = mask(document, context);
  // A patch with a `target` need not say that it is for a Secret.
  if (!isMapping(masked) || masked.data === undefined || masked.kind === "ConfigMap") return masked;
  return { ...masked, data: maskData(masked.data) };
}
