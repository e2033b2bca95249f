import { setFlagsFromString } from "node:v8";

/** Call this once the code is loaded: after any change of a flag, Node compiles its own modules from their source. */
export function tuneForShortRun(): void {
  // A run is too short to repay the inlining of any but the smallest functions, which on two cores competes with it.
  setFlagsFromString("--max-inlined-bytecode-size=30 --max-inlined-bytecode-size-cumulative=90");
}
