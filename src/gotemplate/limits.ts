import { enforceLimit } from "../model/index.js";

/** How many characters cost as much as one step. */
const CHARACTERS_PER_STEP = 16;

/** The work that one render may do, nested templates included. */
export class Budget {
  #steps = 0;
  #depth = 0;

  constructor(readonly file: string) {}

  spend(steps: number): void {
    this.#steps += steps;
    enforceLimit("templateSteps", this.#steps, this.file);
  }

  /** Called before a text of this length is made. */
  allowText(length: number): void {
    enforceLimit("templateText", length, this.file);
  }

  /** For reading or writing a text of this length. */
  spendText(length: number): void {
    this.spend(length / CHARACTERS_PER_STEP);
  }

  nested<T>(work: () => T): T {
    enforceLimit("templateDepth", ++this.#depth, this.file);
    try {
      return work();
    } finally {
      this.#depth--;
    }
  }
}
