/** What a command has to say. Each `commands/<name>.ts` exports a `run` that returns one; `action.ts` prints it. */
export interface CommandResult {
  /** For stdout, or the file of `--output`. */
  readonly text: string;
  /** Sentences for stderr. */
  readonly messages?: readonly string[];
  /** Default 0. For 2, throw a `RunError`. */
  readonly status?: 0 | 1;
  /** Takes back what the command wrote, if its text cannot be delivered. */
  readonly undo?: () => void;
}

export interface OutputFlags {
  readonly output?: string;
  readonly showSecrets?: boolean;
}

/** How text may be drawn where it is going. */
export function presentation({ output }: OutputFlags = {}): { color: boolean; width?: number } {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const onTerminal = output === undefined && process.stdout.isTTY === true;
  const wanted = FORCE_COLOR ? !["0", "false"].includes(FORCE_COLOR) : onTerminal && TERM !== "dumb";
  return {
    color: wanted && !NO_COLOR && output === undefined,
    width: (onTerminal && process.stdout.columns) || undefined,
  };
}
