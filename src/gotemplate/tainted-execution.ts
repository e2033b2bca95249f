import { Dict, ExecError, type GoValue, UnknownValue } from "./data.js";
import type { Jump, RangeEntry } from "./execute.js";
import type { GoFunction } from "./functions/index.js";
import { Journal, type Writes } from "./journal.js";
import type { BranchNode } from "./syntax.js";
import {
  certainLines,
  DOUBT,
  doubtOf,
  guessOf,
  isGuessedTrue,
  mark,
  markLines,
  OMITTED,
  StandIn,
  type Taint,
  tainted,
  taintOf,
  unmarked,
} from "./taint.js";
import { callWithTaint } from "./tainted-call.js";
import { type Output, TextExecution } from "./text-execution.js";

/** What a branch gave, before it was undone. */
interface Trial {
  readonly output: Output;
  readonly jump: Jump;
  readonly writes: Writes;
}

const KIND = /^["']?kind["']?:.*/gm;
const HOOK = /^ +["']?helm\.sh\/hook["']?:/m;

/** Follows stand-ins. Where one decides a branch, both ways run, the guess is kept, and what differs is tainted. */
export class TaintedExecution extends TextExecution {
  /** Whoever brings in the first stand-in sets this. Until then nothing has to be searched for taint. */
  hasStandIns = false;
  /** A branch that was not taken has further YAML documents with a `kind`. */
  omitsObjects = false;
  #journal: Journal | undefined;
  /** The taint of a `break` or `continue` that may have happened in the innermost loop. */
  #jumpTaint: Taint = 0;

  protected override call(callee: GoFunction, args: readonly GoValue[]): GoValue {
    if (!this.hasStandIns) return super.call(callee, args);
    if (callee.mutates) this.#journal?.saveMaps(args, this.budget);
    return this.orStop(callWithTaint(callee, args, this.budget));
  }

  protected override field(receiver: GoValue, name: string): GoValue {
    if (receiver instanceof Dict || !taintOf(receiver)) return super.field(receiver, name);
    return this.#through(receiver, (guess) => super.field(guess, name));
  }

  protected override method(receiver: GoValue, name: string, args: readonly GoValue[]): GoValue {
    if (!taintOf(receiver)) return super.method(receiver, name, args);
    return this.#through(receiver, (guess) => super.method(guess, name, args));
  }

  /** An operand that is in doubt does not stop `and` or `or`, since a later one may settle the result. */
  protected override stopsAt(value: GoValue, truth: boolean): boolean {
    if (!this.hasStandIns) return super.stopsAt(value, truth);
    return !doubtOf(value) && super.stopsAt(guessOf(value), truth);
  }

  protected override lastOperand(values: readonly GoValue[], truth: boolean): GoValue {
    const last = values[values.length - 1];
    const doubt = this.hasStandIns ? values.reduce<Taint>((all, value) => all | doubtOf(value), 0) : 0;
    if (!doubt) return last;
    const chosen = values.find((value) => !(value instanceof ExecError) && isGuessedTrue(value) === truth);
    const value = chosen === undefined && !(last instanceof ExecError) ? last : chosen;
    if (last instanceof ExecError || doubtOf(last) || isGuessedTrue(last) !== truth) return tainted(value, doubt);
    // The truth is certain, and only which operand gives it is not.
    const guess = guessOf(value);
    if (!truth || typeof guess === "boolean") return guess;
    return typeof guess === "string" ? markLines(guess, doubt & ~DOUBT) : new StandIn(guess, doubt & ~DOUBT);
  }

  protected override branch(node: BranchNode, value: GoValue, dot: GoValue): Jump {
    const taint = this.hasStandIns ? taintOf(value) : 0;
    if (!taint) return super.branch(node, value, dot);
    if (node.type === "range") {
      const found = this.entriesOf(guessOf(value));
      const entries = found instanceof ExecError ? [] : found;
      const guessed = entries.map(([key, item]): RangeEntry => [key, tainted(item, taint)]);
      const others: RangeEntry[] = entries.length > 0 ? [] : [[tainted("", taint), tainted(undefined, taint)]];
      return this.#either(
        taint,
        () => this.range(node, guessed, dot),
        () => this.range(node, others, dot),
      );
    }
    const [truth, doubt] = [isGuessedTrue(value), doubtOf(value)];
    const guessed = (): Jump => this.choose(node, truth, value, dot);
    return doubt ? this.#either(doubt, guessed, () => this.choose(node, !truth, value, dot)) : guessed();
  }

  protected override range(node: BranchNode, entries: readonly RangeEntry[], dot: GoValue): Jump {
    const [outer, start] = [this.#jumpTaint, this.output.text.length];
    this.#jumpTaint = 0;
    const jump = super.range(node, entries, dot);
    const { output } = this;
    if (this.#jumpTaint)
      output.text = output.text.slice(0, start) + markLines(output.text.slice(start), this.#jumpTaint);
    this.#jumpTaint = outer;
    return jump;
  }

  /** A map that a doubtful branch put into a collection may not be there at all. */
  protected override iterate(node: BranchNode, entry: RangeEntry): Jump {
    const [key, item] = entry;
    if (!(item instanceof StandIn && item.guess instanceof Dict && doubtOf(item))) return super.iterate(node, entry);
    return this.#either(
      item.taint,
      () => super.iterate(node, [key, item]),
      () => undefined,
    );
  }

  #through(receiver: GoValue, read: (guess: GoValue) => GoValue): GoValue {
    const value = read(guessOf(receiver));
    return tainted(value instanceof ExecError ? undefined : value, taintOf(receiver));
  }

  /** If one way fails, a render that succeeds took the other. */
  #either(cause: Taint, guessed: () => Jump, otherwise: () => Jump): Jump {
    const taint = (cause | DOUBT) & ~OMITTED;
    const [first, second] = [this.#try(guessed), this.#try(otherwise)];
    const kept = first ?? second;
    if (!kept) throw new UnknownValue("a value that cannot be seen");
    const other = first && second;
    Journal.apply(kept.writes, other?.writes, taint, this.#journal);
    if (other && other.jump !== kept.jump) {
      this.#jumpTaint |= taint;
      this.omitsObjects ||= kept.jump !== undefined && this.nesting === 0;
    }
    this.output.text += other ? this.#differences(kept.output.text, other.output.text, taint) : kept.output.text;
    for (const segment of kept.output.segments ?? []) this.output.segments?.push(segment);
    return kept.jump;
  }

  #differences(text: string, other: string, taint: Taint): string {
    if (text === other) return text;
    this.budget.spendText(text.length + other.length);
    const kinds: readonly string[] = unmarked(text).match(KIND) ?? [];
    // No plan deletes a hook, so one that is left out hides nothing.
    const documents = unmarked(other).split(/^---/m);
    const otherKinds = documents.flatMap((document) => (HOOK.test(document) ? [] : (document.match(KIND) ?? [])));
    this.omitsObjects ||= otherKinds.length > kinds.length || otherKinds.some((kind) => !kinds.includes(kind));
    if (unmarked(text).trim() !== "") return markLines(text, taint | taintOf(other), new Set(certainLines(other)));
    const startsLine = /^[ \t]*\r?\n/.test(unmarked(other));
    return text + mark(startsLine ? taint | OMITTED : taint | taintOf(other, OMITTED));
  }

  /** Runs a branch and undoes it. Gives nothing if Go would stop in it. */
  #try(work: () => Jump): Trial | undefined {
    const { output: outerOutput, variables, definitions, nesting } = this;
    const [outerJournal, count, depth] = [this.#journal, variables.length, this.budget.depth];
    const journal = new Journal(variables);
    const output = { text: "", segments: outerOutput.segments && [] };
    [this.output, this.#journal] = [output, journal];
    this.budget.spend(10 + count);
    try {
      const jump = work();
      return { output, jump, writes: journal.undo() };
    } catch (error) {
      if (!(error instanceof ExecError)) throw error;
      journal.undo();
      return undefined;
    } finally {
      variables.length = count;
      Object.assign(this, { output: outerOutput, variables, definitions, nesting });
      [this.#journal, this.budget.depth] = [outerJournal, depth];
    }
  }
}
