import { setFlagsFromString } from "node:v8";
import type { Command } from "commander";
import { withMasking } from "../secrets/output.js";
import type { GraphOptions } from "../session/options.js";
import type { CommandResult, OutputFlags } from "./command.js";
import { deliver } from "./output.js";
import { withProgress } from "./progress.js";

type Load = () => Promise<{ run(...args: never[]): CommandResult | Promise<CommandResult> }>;

/**
 * An action that loads its command's code, calls its `run` with the arguments and then the flags, and prints.
 * The last argument of a command that `listsRepository` is a directory, whose location `run` gets after the flags.
 */
export function commandAction(load: Load, { listsRepository = false } = {}): (this: Command) => Promise<void> {
  return async function (): Promise<void> {
    const flags = this.opts<GraphOptions & OutputFlags>();
    const session = listsRepository ? await import("../session/location.js") : undefined;
    await withMasking(async () => {
      const result = await withProgress(`gitops-lint ${this.name()}`, async (onProgress) => {
        const finding = session?.findLocationAhead({ ...flags, directory: this.processedArgs.at(-1) });
        const [location, { run }] = await Promise.all([finding, load()]);
        tuneForShortRun();
        return run(...([...this.processedArgs, { ...flags, onProgress }, location] as never[]));
      });
      try {
        deliver(result, flags);
      } catch (error) {
        result.undo?.();
        throw error;
      }
    });
  };
}

/** Call this once the code is loaded: after any change of a flag, Node compiles its own modules from their source. */
function tuneForShortRun(): void {
  // A run is too short to repay the inlining of any but the smallest functions, which on two cores competes with it.
  setFlagsFromString("--max-inlined-bytecode-size=30 --max-inlined-bytecode-size-cumulative=90");
}
