import { RunError } from "../model/index.js";

const TEMPLATE_LIMITS = {
  templateSteps: { most: 5_000_000, unit: "steps in a template" },
  templateDepth: { most: 200, unit: "levels of nesting in a template" },
  templateText: { most: 8 * 1024 * 1024, unit: "characters from a template" },
} as const;

function enforceLimit(limit: keyof typeof TEMPLATE_LIMITS, amount: number, file: string): void {
  const { most, unit } = TEMPLATE_LIMITS[limit];
  if (amount > most) throw new RunError(`${file} is over the limit of ${most.toLocaleString("en")} ${unit}.`);
}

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
