import { execFile } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { FetchError, type FetchLimits, tooLarge } from "./failure.js";

const HARDENING = [
  `core.hooksPath=${devNull}`,
  "core.fsmonitor=false",
  "credential.interactive=false",
  "fetch.recurseSubmodules=false",
  "fetch.unpackLimit=1",
  "fetch.uriProtocols=",
  "transfer.bundleURI=false",
  "gc.auto=0",
  "maintenance.auto=false",
  // Git would follow a redirect to any address.
  "http.followRedirects=false",
];

/** An empty `GIT_ASKPASS` also switches off `core.askPass` and `SSH_ASKPASS`. */
const NO_PROMPTS = { GIT_TERMINAL_PROMPT: "0", GIT_ASKPASS: "", GCM_INTERACTIVE: "never", LC_ALL: "C" };

/** A hook inherits these for the repository that is being committed to. */
const OF_ANOTHER_REPOSITORY = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|\w*OBJECT_DIRECTOR(Y|IES)|QUARANTINE_PATH)$/;

export interface GitOutcome {
  readonly ok: boolean;
  readonly stdout: string;
  /** It can hold a URL with its credentials and whatever the server said, so it is never shown. */
  readonly stderr: string;
}

/** Runs git for a scratch repository, with the user's own config but with no hook, submodule or prompt. */
export class GitProcess {
  readonly env: NodeJS.ProcessEnv;
  readonly config = [...HARDENING];

  constructor(
    readonly directory: string,
    env: NodeJS.ProcessEnv,
    private readonly limits: FetchLimits,
  ) {
    const inherited = Object.entries(env).filter(([name]) => !OF_ANOTHER_REPOSITORY.test(name));
    this.env = { ...Object.fromEntries(inherited), ...NO_PROMPTS, GIT_ALLOW_PROTOCOL: "none" };
    this.config.push("http.lowSpeedLimit=1", `http.lowSpeedTime=${Math.ceil(limits.silenceMs / 1000)}`);
  }

  run(...args: string[]): Promise<GitOutcome> {
    const { downloadMs, downloadBytes } = this.limits;
    const all = [
      `--git-dir=${join(this.directory, ".git")}`,
      ...this.config.flatMap((setting) => ["-c", setting]),
      ...args,
    ];
    const options = { env: this.env, timeout: downloadMs, maxBuffer: downloadBytes, windowsHide: true };
    return new Promise((settle, fail) => {
      const child = execFile("git", all, options, (error, stdout, stderr) => {
        clearInterval(watch);
        if (this.#packBytes() > downloadBytes) fail(tooLarge(downloadBytes));
        else if (error?.killed) fail(new FetchError("git took too long"));
        else if (typeof error?.code === "string") fail(new FetchError(`git cannot be run (${error.code})`));
        else settle({ ok: !error, stdout, stderr });
      });
      const watch = setInterval(() => this.#packBytes() > downloadBytes && child.kill(), 500);
    });
  }

  #packBytes(): number {
    const packs = join(this.directory, ".git", "objects", "pack");
    if (!statSync(packs, { throwIfNoEntry: false })) return 0;
    const sizes = readdirSync(packs).map((name) => statSync(join(packs, name), { throwIfNoEntry: false })?.size ?? 0);
    return sizes.reduce((sum, size) => sum + size, 0);
  }
}
