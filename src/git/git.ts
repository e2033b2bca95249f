import { execFile, spawnSync } from "node:child_process";
import { enforceLimit } from "../model/index.js";
import { RunError } from "../util/index.js";
import { systemReason } from "../util/system-error.js";

/** Git's config can name programs, and a partial clone fetches by itself. These switch off all that plumbing reaches. */
const HARDENING = [
  "--no-pager",
  "--no-replace-objects",
  "--no-optional-locks",
  ...["-c", "core.fsmonitor=false"],
  ...["-c", "protocol.allow=never"],
];
const ENVIRONMENT = { GIT_ALLOW_PROTOCOL: "none", GIT_NO_LAZY_FETCH: "1", GIT_TERMINAL_PROMPT: "0", LC_ALL: "C" };

/** A hook inherits these for its own repository and directory, which need not be the ones that are linted. */
const NOT_INHERITED = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

const MOST_OUTPUT_BYTES = 160 * 1024 * 1024;

export interface GitCall {
  readonly input?: string | Uint8Array;
  readonly env?: NodeJS.ProcessEnv;
}

export interface GitResult {
  readonly ok: boolean;
  readonly stdout: Buffer;
  /** The first line of what git said, or why it could not be started. */
  readonly complaint: string;
}

interface Setting {
  readonly key: string;
  readonly value: string;
}

/** Runs git's plumbing in one directory, with no shell. */
export class Git {
  readonly #env: NodeJS.ProcessEnv;
  readonly #answers = new Map<string, GitResult>();
  #settings?: readonly Setting[];

  constructor(
    private readonly directory: string,
    indexFile?: string,
  ) {
    this.#env = { ...process.env, ...NOT_INHERITED, ...ENVIRONMENT, GIT_INDEX_FILE: indexFile };
  }

  /** Runs a command in the background. Once this settles, the next `run` of the same command takes its result. */
  start(args: readonly string[], { env }: Pick<GitCall, "env"> = {}): Promise<void> {
    return new Promise((settle) => {
      execFile("git", this.#hardened(args), { ...this.#options(env), encoding: "buffer" }, (error, stdout, stderr) => {
        const status = error ? error.code : 0;
        // If git did not end by itself, `run` meets the same trouble and names it.
        if (typeof status === "number") this.#answers.set(args.join("\0"), resultOf(status, stdout, stderr));
        settle();
      });
    });
  }

  run(args: readonly string[], { input, env }: GitCall = {}): GitResult {
    const answer = this.#answers.get(args.join("\0"));
    if (answer && this.#answers.delete(args.join("\0"))) return answer;
    const { status, signal, stdout, stderr, error } = spawnSync("git", this.#hardened(args), {
      ...this.#options(env),
      input,
    });
    if ((error as NodeJS.ErrnoException | undefined)?.code === "ENOBUFS") {
      enforceLimit("files", Number.POSITIVE_INFINITY, "The repository");
    }
    if (signal) throw new RunError(`git ${args[0]} was stopped by ${signal}.`);
    if (status === null) {
      return { ok: false, stdout: Buffer.alloc(0), complaint: `it cannot be started (${systemReason(error)})` };
    }
    return resultOf(status, stdout, stderr);
  }

  /** The output of a command that must succeed. */
  text(args: readonly string[], call?: GitCall): string {
    const { ok, stdout, complaint } = this.run(args, call);
    if (ok) return stdout.toString();
    const hint = complaint.includes("promisor remote") ? " This clone is partial: clone again without --filter." : "";
    throw new RunError(`git ${args[0]} failed: ${complaint}.${hint}`);
  }

  /** The records of a command that is given `-z`. */
  records(args: readonly string[], call?: GitCall): string[] {
    return this.text(args, call).split("\0").slice(0, -1);
  }

  /** The settings of remotes and of filters whose keys match. Git is asked once. */
  settings(pattern: RegExp): Setting[] {
    this.#settings ??= this.run(["config", "-z", "--get-regexp", "^(remote|filter)\\."])
      .stdout.toString()
      .split("\0")
      .map((record) => record.split("\n", 2))
      .map(([key = "", value = ""]) => ({ key, value }));
    return this.#settings.filter(({ key }) => pattern.test(key));
  }

  /** The lines of a command whose failure means that there is no answer. */
  lines(args: readonly string[], call?: GitCall): string[] {
    const { ok, stdout } = this.run(args, call);
    return ok ? stdout.toString().split("\n").slice(0, -1) : [];
  }

  #hardened(args: readonly string[]): string[] {
    return [...HARDENING, "-C", this.directory, ...args];
  }

  #options(env?: NodeJS.ProcessEnv): { env: NodeJS.ProcessEnv; maxBuffer: number; windowsHide: boolean } {
    return { env: { ...this.#env, ...env }, maxBuffer: MOST_OUTPUT_BYTES, windowsHide: true };
  }
}

function resultOf(status: number, stdout: Buffer, stderr: Buffer): GitResult {
  const complaint = /^(?:fatal|error): (.*)/m.exec(stderr.toString())?.[1] ?? `exit status ${status}`;
  return { ok: status === 0, stdout, complaint };
}
