import { isPlaceholder } from "../util/index.js";
import { maskCredentials, namesCredential } from "./masking/credentials.js";
import { CIPHERTEXT_MARK } from "./sops/ciphertext.js";
import type { Field } from "./sops/fields.js";

/** Something that another tool fills in: a variable, a template tag, a vault's path, another tool's ciphertext. */
const REFERENCE =
  /\$\{[^}]{1,200}\}|\$__\w{1,10}\{|\$\([^)]{1,200}\)|\{\{.{1,400}?\}\}|\{%|#\{.{1,200}?\}#|<<.{1,200}?>>|<%|<path:|ref\+\w+:\/\/|^\$[A-Z_][A-Z\d_]*$|^\$[\w.-]+:[\w.-]+$|^(?:op|vault|bws?|awssm|gcpsm):\S*\/|^__\w+__$|^\$ANSIBLE_VAULT|^vault:v\d+:|^ENC[[(]|^EJ\[/;

const PUBLIC_ARMOUR =
  /-----BEGIN ((?:[A-Z\d]+ )*(?:CERTIFICATE(?: REQUEST)?|PUBLIC KEY(?: BLOCK)?|CRL|PARAMETERS))-----/;
const PUBLIC_KEY = /^(?:#.*|age1[0-9a-z]+|(?:\S+ )?(?:ssh-|ecdsa-|sk-)\S+ AAAA.*)?$/;

/** The names of settings that go beside a credential without being one. */
const SETTING =
  /(?:^|[._-])(?:url|uri|type|name|project|server|host|hostname|port|region|endpoint|user|username|database|dbname|namespaces?|bucket|id|email|kind|db|provider|driver|mode|level|path)$/i;

const QUANTITY = /^\d{1,3}(?:ms|[smhd]|[KMG]i)?$/;

/** What a template asks its user to replace. */
const PROMPT =
  /^(?:(?:change|replace|fill)[ _-]?(?:me|this|in)|(?:change|replace)-?me(?:[ _-][a-z]+\d{0,2})+|your[ _-].*|.*[ _-](?:here|placeholder)|\.{3}|\u2026)$/i;

/** JSON, a script, or an assignment that no password would look like. */
const CONFIG_START = /^(?:[{[]\s*["{]|#!\/.*\n|[A-Z]+(?:_[A-Z\d]+)+=[^=]|[\w.-]+=(?:true|false)$)/;

/** A password or a token among a command's arguments. */
const CREDENTIAL_ARGUMENT = /\s(?:-p|(?:-u|--user)[ =]["']?[\w.@-]+:|--[\w-]*(?:password|token|secret|key) )["']?\w/;

/** A line of a config file, or a field of JSON, that sets something. */
const ASSIGNMENT = /([\w.-]{1,100})["']?[ \t]*[:=][ \t]*(?:"([^"\n]*)"|'([^'\n]*)'|(?=([^\n]{0,200})))/g;

/**
 * What a reader of a value learns.
 * - `none`: it is empty, ciphertext, a reference, a placeholder, a certificate or a public key.
 * - `setting`: a `url`, a `username`, a flag, a config file with no credential in it.
 * - `opaque`: anything else, which may well be a secret.
 * - `credential`: its name or its form says that it is one.
 */
export type Exposure = "none" | "setting" | "opaque" | "credential";

export function exposureOf({ path, value }: Pick<Field, "path" | "value">): Exposure {
  const text = String(value ?? "").trim();
  const key = String(path.findLast((part) => typeof part === "string") ?? "");
  if (isBlank(text) || text.includes(CIPHERTEXT_MARK)) return "none";
  // `CLIENT_SECRET: SECRET` only says what goes there.
  if (/^[A-Z_]{3,}$/.test(text) && key.toUpperCase().replaceAll("-", "_").endsWith(text)) return "none";
  if (holdsCredential(text)) return "credential";
  if (REFERENCE.test(text) || isPublic(text)) return "none";
  if (/^(?:true|false)$/i.test(text)) return "setting";
  if (namesCredential(key)) return "credential";
  if (QUANTITY.test(text)) return "setting";
  // A webhook's address is its own password.
  if (/^https?:\/\/\S+\/(?=[\w-]*\d)[\w-]{20,}\/?$/.test(text)) return "opaque";
  if (text.startsWith("#!") && CREDENTIAL_ARGUMENT.test(text)) return "opaque";
  return SETTING.test(key.replace(/(?<=[a-z])(?=[A-Z])/g, "_")) || isConfig(text) ? "setting" : "opaque";
}

function isBlank(text: string): boolean {
  return text === "" || text === "{}" || isPlaceholder(text) || PROMPT.test(text);
}

function isPublic(text: string): boolean {
  if (text.includes("PRIVATE KEY")) return false;
  return PUBLIC_ARMOUR.test(text) || text.split(/\r?\n/).every((line) => PUBLIC_KEY.test(line.trim()));
}

function isConfig(text: string): boolean {
  return CONFIG_START.test(text) || (text.includes("\n") && /^\s*[\w.-]+(?::\s|\s*=[^=\n])/m.test(text));
}

/** A private key, a password in a URL, or a setting with a credential's name, written out inside a longer text. */
function holdsCredential(text: string): boolean {
  if (text.split(/\s+/).some((word) => !REFERENCE.test(word) && maskCredentials(word) !== word)) return true;
  if (/PRIVATE KEY(?: BLOCK)?-----\s+[\w+/]{40}/.test(text)) return true;
  if (!isConfig(text)) return false;
  for (const [, key = "", ...quoted] of text.matchAll(ASSIGNMENT)) {
    const value = quoted.join("").trim();
    if (!namesCredential(key) || /^(?:["']{2}|[{[|>~#$]|null\b|true\b|false\b|$)/.test(value)) continue;
    if (!isBlank(value) && !REFERENCE.test(value)) return true;
  }
  return false;
}
