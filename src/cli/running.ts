import type { Command } from "commander";
import { withMasking } from "../secrets/output.js";
import { FOUND, type GraphOptions } from "../session/options.js";
import type { Outcome, OutputFlags } from "./command.js";
import { deliver } from "./output.js";
import { withProgress } from "./progress.js";
import { tuneForShortRun } from "./tuning.js";

type Load = () => Promise<{ run(...args: never[]): Outcome | Promise<Outcome> }>;

/**
 * An action that loads its command's code, calls its `run` with the arguments and then the flags, and prints.
 * The last argument of a command that `listsRepository` is a directory.
 */
export function running(load: Load, { listsRepository = false } = {}): (this: Command) => Promise<void> {
  return async function (): Promise<void> {
    const flags = this.opts<GraphOptions & OutputFlags>();
    const ahead = listsRepository ? await import("./list-ahead.js") : undefined;
    await withMasking(async () => {
      const outcome = await withProgress(`gitops-lint ${this.name()}`, async () => {
        const listing = ahead?.listAhead({ ...flags, directory: this.processedArgs.at(-1) });
        const [repository, { run }] = await Promise.all([listing, load()]);
        tuneForShortRun();
        return run(...([...this.processedArgs, { ...flags, [FOUND]: repository }] as never[]));
      });
      deliver(outcome, flags);
    });
  };
}
