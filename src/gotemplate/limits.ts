import { enforceLimit, LIMITS } from "../model/index.js";

/** How many characters cost as much as one step. */
const CHARACTERS_PER_STEP = 16;

type Limit = keyof typeof LIMITS;

/** The work that one render may do, nested templates included. Going over it throws `RunError`. */
export class Budget {
  steps = 0;
  depth = 0;
  readonly #mostSteps: number;
  readonly #mostDepth: number;

  constructor(
    readonly file: string,
    private readonly stepLimit: Limit = "templateSteps",
    private readonly depthLimit: Limit = "templateDepth",
  ) {
    this.#mostSteps = LIMITS[stepLimit].most;
    this.#mostDepth = LIMITS[depthLimit].most;
  }

  spend(steps: number): void {
    this.steps += steps;
    if (this.steps > this.#mostSteps) enforceLimit(this.stepLimit, this.steps, this.file);
  }

  /** A function calls this before it makes a text of this length. */
  allowText(length: number): void {
    if (length > LIMITS.templateText.most) enforceLimit("templateText", length, this.file);
  }

  /** Charges for reading or writing a text of this length. */
  spendText(length: number): void {
    this.spend(length / CHARACTERS_PER_STEP);
  }

  /** Goes one level deeper. The caller decrements `depth` when it is done, and whoever catches an error resets it. */
  descend(): void {
    if (++this.depth > this.#mostDepth) enforceLimit(this.depthLimit, this.depth, this.file);
  }

  nested<T>(work: () => T): T {
    const { depth } = this;
    this.descend();
    try {
      return work();
    } finally {
      this.depth = depth;
    }
  }
}
