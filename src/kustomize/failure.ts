import type { Failure, Place } from "../model/index.js";

/**
 * What could be missing only because it lies in an unknown: a whole `object`, or a `field` of an object that is seen.
 * Such a failure is no failure where the build has an unknown of that sort.
 */
export type Absence = "object" | "field";

/** Ends a build where the real one ends. Caught within this package, and never seen outside it. */
export class BuildError {
  constructor(
    readonly failure: Failure,
    readonly absence?: Absence,
  ) {}
}

export function fail(message: string, place: Place, more?: Omit<Failure, "message" | "place">): never {
  throw new BuildError({ message, place, ...more });
}

export function failForAbsent(absence: Absence, message: string, place: Place, remedy?: string): never {
  throw new BuildError({ message, place, remedy }, absence);
}

/** The failure that ends `work`, if one does. */
export function failureOf(work: () => void): Failure | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    if (error instanceof BuildError) return error.failure;
    throw error;
  }
}
