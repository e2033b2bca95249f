import { isPlaceholder, type KeyPath, type Value } from "../model/index.js";
import { CIPHERTEXT_MARK } from "./ciphertext.js";
import { maskCredentials, namesCredential } from "./credentials.js";

/** Something that another tool fills in: a variable, a template tag, a vault's path, another tool's ciphertext. */
const REFERENCE =
  /\$\{[^}]{1,200}\}|\$\([^)]{1,200}\)|\{\{.{1,400}?\}\}|\{%|#\{.{1,200}?\}#|<<.{1,200}?>>|<%|<path:|ref\+\w+:\/\/|^\$[A-Z_][A-Z\d_]*$|^\$[\w.-]+:[\w.-]+$|^(?:op|vault|bws?|awssm|gcpsm):\S*\/|^__\w+__$|^\$ANSIBLE_VAULT|^ENC[[(]|^EJ\[/;

const PUBLIC_ARMOUR =
  /-----BEGIN ((?:[A-Z\d]+ )*(?:CERTIFICATE(?: REQUEST)?|PUBLIC KEY(?: BLOCK)?|CRL|PARAMETERS))-----/;
const PUBLIC_KEY = /^(?:#.*|age1[0-9a-z]+|(?:\S+ )?(?:ssh-|ecdsa-|sk-)\S+ AAAA.*)?$/;

/** The names of settings that go beside a credential without being one. */
const SETTING =
  /(?:^|[._-]|(?<=[a-z])(?=[A-Z]))(?:url|uri|type|name|project|server|host|hostname|port|region|endpoint|user|username|database|dbname|namespaces?|bucket|id|email|URL|Url|Name|Host|Port|ID|Id|User|Username)$/;

/** A line of a config file, or a field of JSON, that sets something. */
const ASSIGNMENT = /([\w.-]{1,100})["']?[ \t]*[:=][ \t]*(?:"([^"\n]*)"|'([^'\n]*)'|(?=([^\n]{0,200})))/g;

/** Whether a value can be read and says anything: it is not empty, ciphertext, a reference, a placeholder or public. */
export function isReadable(value: Value): boolean {
  const text = String(value ?? "").trim();
  if (text === "" || text === "{}" || isPlaceholder(text) || text.includes(CIPHERTEXT_MARK)) return false;
  if (holdsCredential(text)) return true;
  return !REFERENCE.test(text) && !isPublic(text);
}

/** Whether a readable value may be a secret, rather than a setting such as `url`, or a config file with no credential in it. */
export function mayBeSecret(path: KeyPath, value: Value): boolean {
  const text = String(value).trim();
  const key = lastKey(path);
  if (/^(?:true|false)$/i.test(text)) return false;
  if (namesCredential(key) || holdsCredential(text)) return true;
  if (/^https?:\/\/\S+\/[\w-]{20,}/.test(text)) return true;
  return !SETTING.test(key === key.toUpperCase() ? key.toLowerCase() : key) && !isConfig(text);
}

export function lastKey(path: KeyPath): string {
  return String(path.findLast((key) => typeof key === "string") ?? "");
}

function isPublic(text: string): boolean {
  if (text.includes("PRIVATE KEY")) return false;
  return PUBLIC_ARMOUR.test(text) || text.split(/\r?\n/).every((line) => PUBLIC_KEY.test(line.trim()));
}

function isConfig(text: string): boolean {
  return /^[{[]\s*["{]/.test(text) || (text.includes("\n") && /^\s*[\w.-]+(?::\s|\s*=[^=\n])/m.test(text));
}

/** A private key, a password in a URL, or a setting with a credential's name, written out inside a longer text. */
function holdsCredential(text: string): boolean {
  if (text.split(/\s+/).some((word) => !REFERENCE.test(word) && maskCredentials(word) !== word)) return true;
  if (/PRIVATE KEY(?: BLOCK)?-----\s+[\w+/]{40}/.test(text)) return true;
  if (!isConfig(text)) return false;
  for (const [, key = "", ...quoted] of text.matchAll(ASSIGNMENT)) {
    const value = quoted.join("").trim();
    if (!namesCredential(key) || /^(?:["']{2}|[{[|>~#$]|null\b|true\b|false\b|$)/.test(value)) continue;
    if (!isPlaceholder(value) && !REFERENCE.test(value)) return true;
  }
  return false;
}
