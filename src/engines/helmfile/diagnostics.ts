import { ExecError, type UnknownValue } from "../../gotemplate/index.js";
import type { Failure, Place, Unknown } from "../../model/index.js";
import { maskCredentials } from "../../secrets/index.js";
import { CommandOutput } from "./commands.js";
import type { HelmfileFile } from "./details.js";
import { shown } from "./node.js";

/** What reading finds on the way. A first pass over a template takes diagnostics of its own, which may be dropped. */
export class Diagnostics {
  readonly unknowns = new Map<string, Unknown>();
  /** The files of the environment. */
  readonly files: HelmfileFile[] = [];
  /** Every file that was read. */
  readonly inputs = new Set<string>();
  /** Those of them that are state files or bases. */
  readonly states = new Set<string>();
  failure?: Failure;
  /** A template asked for a value that is not there. */
  faulted = false;

  unknown(unknown: Unknown): void {
    const reference = maskCredentials(shown(unknown.reference));
    const identity = reference.replace(/\?.*/, "");
    this.#keep(`${unknown.place.file}\0${unknown.reason}\0${reference}`, { ...unknown, reference, identity });
  }

  /** Calls of one function in one file are one unknown, which reads all that they do. */
  #keep(key: string, unknown: Unknown): void {
    const earlier = this.unknowns.get(key)?.paths;
    this.unknowns.set(
      key,
      earlier ? { ...unknown, paths: [...new Set([...earlier, ...(unknown.paths ?? [])])] } : unknown,
    );
  }

  /** `inline` if it hides part of a value, and so no release. */
  gap(gap: UnknownValue, place: Place, inline: boolean): void {
    this.faulted ||= gap instanceof ExecError;
    const hint = gap.reference.startsWith("$") ? "Set it under the variables of a root in the config." : undefined;
    const paths = !inline && gap instanceof CommandOutput ? gap.paths() : undefined;
    this.unknown({ reason: inline ? "variable" : "template", reference: gap.reference, place, hint, paths });
  }

  absorb(other: Diagnostics): void {
    for (const [key, unknown] of other.unknowns) this.#keep(key, unknown);
    for (const file of other.files) this.files.push(file);
    for (const file of other.inputs) this.inputs.add(file);
    for (const file of other.states) this.states.add(file);
    this.failure ??= other.failure;
    this.faulted ||= other.faulted;
  }
}
