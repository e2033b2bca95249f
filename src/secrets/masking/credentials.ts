import { stringAt, type Value } from "../../util/index.js";

/** Stands for a secret in all that is printed. In an `Allow-Delete` pattern it is a wildcard, so the pattern still works. */
export const MASK = "***";

const CREDENTIAL_NAME =
  /(?:pass(?:word|wd|phrase)?|pwd|(?<![a-z])pw|secret|token|credentials?|auth(?:orization)?|salt|dsn|connection.?string|(?:api|access|private|secret|license|encryption|signing|master|account|auth|app).?key(?:.?base)?)$/i;

/** Whether a key's name says that its value is a credential. `passwordKey` and `secretName` only point at one. */
export function namesCredential(key: string): boolean {
  return CREDENTIAL_NAME.test(key) && !/^existing|bypass$|pull.?secret$/i.test(key);
}

const URL_USER = /(:\/\/)(?!git@)[^\s/"']{1,2000}@/g;
const URL_PASSWORD = /(:\/\/)[^\s/:@"']{0,200}:(?!\d*\/)[^\s@"']{1,2000}@/g;
/** Go's MySQL driver has no scheme before the user. */
const DSN_PASSWORD = /(:)[^\s:@"']{1,200}@(?=(?:tcp|unix)\()/g;
const URL_PARAMETER = /([?&][\w-]{0,40}(?:token|key|secret|password|sig|signature|credential|auth)=)[^\s&"']+/gi;
const AGE_KEY = /(AGE-SECRET-KEY-)[0-9A-Z-]+/gi;
const ARMOURED_KEY = /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----)[\s\S]+?(?=-----END |$)/g;

/** The mark of a private key in base64, at each of the three alignments. A line may wrap after any four characters. */
export const ENCODED_KEY = new RegExp(
  ["AGE-SECRET-KEY-", " PRIVATE KEY-----", " PRIVATE KEY BLOCK"]
    .flatMap((mark) => [0, 1, 2].map((skipped) => mark.slice(skipped).match(/.../g)?.map(btoa).join("\\s*")))
    .join("|"),
);

/** Masks what is a credential wherever it stands: a private key, and the user, password or token in a URL. */
export function maskCredentials(text: string): string {
  if (ENCODED_KEY.test(text)) return MASK;
  return text
    .replace(URL_USER, `$1${MASK}@`)
    .replace(URL_PASSWORD, `$1${MASK}@`)
    .replace(DSN_PASSWORD, `$1${MASK}@`)
    .replace(URL_PARAMETER, `$1${MASK}`)
    .replace(AGE_KEY, `$1${MASK}`)
    .replace(ARMOURED_KEY, `$1${MASK}`);
}

const ASSIGNED = /(?<![\w.-])([\w.-]+)["']?[ \t]*[:=][ \t]*(?=[^\s/])(?!["']?(?:\*\*\*|\$\{\w+\}["']?\s*$))/g;

/** As `maskCredentials`, for a config file or a command. Its syntax is not known, so a line is cut where a credential is assigned. */
export function maskAssignments(text: string): string {
  const cut = (line: string): string => {
    for (const { 0: lead, 1: key = "", index } of line.matchAll(ASSIGNED)) {
      if (namesCredential(key)) return line.slice(0, index + lead.length) + MASK;
    }
    return line;
  };
  return maskCredentials(text).split("\n").map(cut).join("\n");
}

/** Whether a comment may give a credential away. It is prose, so the word alone is reason enough. */
export function mentionsCredential(comment: string): boolean {
  return maskAssignments(comment) !== comment || comment.split(/[^\w-]+/).some(namesCredential);
}

/** A JSON pointer into a Secret, cut where it cannot be a key: a value may have run into it. */
export function maskPointer(pointer: string): string {
  return pointer.replace(/([^\w./~-]).+/s, `$1${MASK}`);
}

/** `key=value` under a secretGenerator's `files` or `envs` may be a literal in the wrong list. */
export function maskSource(entry: string): string {
  return entry.includes("=") ? maskLiteral(entry) : entry;
}

/** A generator's literal keeps its key. */
export function maskLiteral(literal: Value): string {
  return `${/^[\w.-]+=(?=[^=])/.exec(stringAt(literal) ?? "") ?? ""}${MASK}`;
}
