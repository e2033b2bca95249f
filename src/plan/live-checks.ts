import type { FieldEdit, ObjectId, Owner } from "../model/index.js";
import type { Guard } from "./guards.js";
import { applierOf, isMadeBySet, isOwner } from "./subjects.js";

const TIMEOUT = "--timeout=10m";

/** Words as a line for a POSIX shell. Names come from the repository, so none may be taken for syntax. */
export function shellLine(words: readonly string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}

function kubectl(verb: string, { group, kind, namespace, name }: ObjectId, ...flags: string[]): string {
  const type = [kind.toLowerCase(), ...(group ? [group] : [])].join(".");
  return shellLine(["kubectl", verb, `${type}/${name}`, ...(namespace ? ["--namespace", namespace] : []), ...flags]);
}

/** A command that ends once the object meets a condition of `kubectl wait`. */
export function waitCommand(id: ObjectId, condition: string): string {
  return kubectl("wait", id, `--for=${condition}`, TIMEOUT);
}

/** The commands that end once an owner has applied the latest commit. */
export function syncCommands(owner: Owner | undefined): string[] {
  return owner?.policy.advice.syncCommands?.(owner.id).map(shellLine) ?? [];
}

/** The commands that show a guard on the live object, with a comment where the output must be read. */
export function guardCommands({ subject, edit, owner }: Guard): string[] {
  if (!isOwner(subject)) return [...syncCommands(subject.owner), fieldCommand(subject.id, edit)];
  // A set's own setting guards nothing until its Applications have lost their finalizers.
  const made = (subject === owner ? owner.children : [owner]).filter(isMadeBySet).slice(0, 1);
  const shown = made.flatMap(({ id, policy }) => policy.advice.orphan?.map((it) => fieldCommand(id, it)) ?? []);
  return [...syncCommands(applierOf(subject)), ...(shown.length > 0 ? shown : [fieldCommand(subject.id, edit)])];
}

export function fieldCommand(id: ObjectId, edit: FieldEdit): string {
  const path = `{${edit.path.map((key) => `.${String(key).replaceAll(".", "\\.")}`).join("")}}`;
  // `kubectl wait` cannot wait for a list to lack an item, nor for a value that holds `=`.
  if (edit.op === "set" && !String(edit.value).includes("=")) return waitCommand(id, `jsonpath=${path}=${edit.value}`);
  const expected = edit.op === "remove" ? `must not show ${edit.value[0]}` : `must show ${edit.value}`;
  return `${kubectl("get", id, `--output=jsonpath=${path}`)}  # ${expected}`;
}
