import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { isAbsolute, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Git } from "../git/git.js";
import { listCommit } from "../git/listing.js";
import { ObjectStore } from "../git/objects.js";
import type { Tree } from "../model/index.js";
import { EntryTree } from "../tree/entry-tree.js";
import { Memo } from "../util/index.js";
import { isLoopback } from "./addresses.js";
import { FetchError } from "./failure.js";
import { type GitOutcome, GitProcess } from "./git-process.js";
import { parseRefs } from "./git-refs.js";
import type { Network } from "./network.js";
import { climbs, parseUrl } from "./urls.js";

const ADVERTISEMENT = "/info/refs?service=git-upload-pack";
const REDIRECTED = /returned error: 30\d/;
const PASSING = /returned error: (429|5\d\d)|early EOF|unexpected disconnect|Connection reset|transfer closed/;
const LOG_IN = "If it is private, give git access to it: git ls-remote must work without asking.";
const CAUSES: readonly (readonly [RegExp, string, string?])[] = [
  [
    /Authentication failed|could not read (Username|Password)|Permission denied|error: 40[13]/,
    "refused access",
    LOG_IN,
  ],
  [/not found|does not appear to be a git repository|error: 404/i, "has no such repository", LOG_IN],
  [/Host key verification failed/, "is not in ssh's known_hosts", "Add it with ssh-keyscan."],
  [
    /Could not resolve host/i,
    "has no address",
    "If it is only reachable from the cluster, name a mirror in fetch.mirrors.",
  ],
  [/certificate/i, "has a certificate that git does not trust", "Name its authority in git's http.sslCAInfo."],
  [/too slow|timed out/i, "did not answer in time"],
  [/Failed to connect|Couldn't connect|Connection refused|unreachable/i, "cannot be reached"],
  [PASSING, "kept failing"],
];

/** Another git repository, read through a scratch one that lasts until `close`. */
export class GitRemote {
  readonly #git: GitProcess;
  #url = "";
  #host = "the local directory";
  #wasRedirected = false;

  constructor(private readonly network: Network) {
    const directory = realpathSync(mkdtempSync(join(tmpdir(), "gitops-lint-git-")));
    this.#git = new GitProcess(directory, network.env, network.limits);
  }

  /** Allows git the one protocol of the URL as the user's `insteadOf` rewrites it, if its host may be contacted. */
  async open(written: string, isMirror: boolean): Promise<void> {
    const git = this.#git;
    if (this.#url === "") await git.run("init", "--quiet", "--bare", "--template=");
    this.#url = written;
    const actual = (await git.run("ls-remote", "--get-url", "--", written)).stdout.trim();
    const isUsersChoice = actual !== written;
    if (isUsersChoice && !climbs(written) && (actual.startsWith("file://") || isAbsolute(actual))) {
      git.env.GIT_ALLOW_PROTOCOL = "file";
      return;
    }
    const url = parseUrl(actual);
    if (!url || !/^(https?|ssh):$/.test(url.protocol)) throw new FetchError("git is only fetched over https and ssh");
    const destination = await this.network.resolver.check(url);
    if (url.protocol === "http:" && !isUsersChoice && !isMirror && !isLoopback(destination)) {
      throw new FetchError("git is only fetched over https and ssh", "Name a mirror of it in fetch.mirrors.");
    }
    this.#host = url.host;
    git.env.GIT_ALLOW_PROTOCOL = url.protocol.slice(0, -1);
    if (url.protocol === "ssh:") return this.#withoutSshPrompts();
    const addresses = destination.addresses.map((address) => (address.includes(":") ? `[${address}]` : address));
    const port = url.port || (url.protocol === "https:" ? 443 : 80);
    if (addresses.length > 0 && addresses[0] !== url.hostname) {
      git.config.push(`http.curloptResolve=${url.hostname}:${port}:${addresses}`);
    }
    // Git would tell the user's helper to store a password from the URL, or to erase the real one if it is wrong.
    if (url.password) git.config.push("credential.helper=");
  }

  /** The commit of each branch and tag, of `HEAD`, and of the ref that `name` may be. */
  async refs(name = ""): Promise<Map<string, string>> {
    const patterns = ["HEAD", "refs/heads/*", "refs/tags/*", ...(/^refs\/[\w./-]+$/.test(name) ? [name] : [])];
    return parseRefs(this.#succeeded(await this.#contact("ls-remote", [], patterns)).stdout);
  }

  /** Fetches one commit and gives its full id. That is another than `commit` if the ref has just moved. */
  async fetch(commit: string, ref?: string): Promise<string> {
    const shallow = await this.#contact("fetch", ["--no-tags", "--depth=1"], [`+${ref ?? commit}:refs/fetched`]);
    // Some servers give no commit by its id, none gives one by a short id, and a static one gives only whole histories.
    const needsHistory = /not our ref|unadvertised object|find remote ref|does not support shallow/.test(
      shallow.stderr,
    );
    const all = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"];
    this.#succeeded(needsHistory ? await this.#contact("fetch", [], all) : shallow);
    const name = shallow.ok ? "refs/fetched" : commit;
    const { ok, stdout } = await this.#git.run("rev-parse", "--verify", "--end-of-options", `${name}^{commit}`);
    if (!ok) throw new FetchError(`the repository has no commit ${commit}`);
    return stdout.trim();
  }

  tree(commit: string): Tree {
    const git = new Git(this.#git.directory);
    return new EntryTree(listCommit(git, new ObjectStore(git), commit), new Memo());
  }

  close(): void {
    rmSync(this.#git.directory, { recursive: true, force: true, maxRetries: 3 });
  }

  async #contact(command: string, flags: readonly string[], refs: readonly string[]): Promise<GitOutcome> {
    const { attempts, retryMs } = this.network.limits;
    for (let attempt = 1; ; attempt++) {
      const outcome = await this.#git.run(command, ...flags, "--", this.#url, ...refs);
      if (outcome.ok || attempt === attempts) return outcome;
      if (REDIRECTED.test(outcome.stderr) && !this.#wasRedirected) await this.#followRedirect();
      else if (PASSING.test(outcome.stderr)) await sleep(retryMs * 2 ** (attempt - 1));
      else return outcome;
    }
  }

  /** A repository that was renamed, or that is named without `.git`, is found by a client that keeps the address rules. */
  async #followRedirect(): Promise<void> {
    this.#wasRedirected = true;
    const actual = (await this.#git.run("ls-remote", "--get-url", "--", this.#url)).stdout.trim();
    const { url } = await this.network.get(new URL(actual.replace(/\/?$/, ADVERTISEMENT)));
    await this.open(url.href.replace(/\/info\/refs(\?.*)?$/, ""), actual.startsWith("http:"));
  }

  async #withoutSshPrompts(): Promise<void> {
    const { env } = this.#git;
    const configured = env.GIT_SSH_COMMAND || (await this.#git.run("config", "core.sshCommand")).stdout.trim();
    const { connectMs, silenceMs } = this.network.limits;
    const [connect, alive] = [connectMs, silenceMs / 3].map((ms) => Math.ceil(ms / 1000));
    // A program in `GIT_SSH`, such as plink, need not take OpenSSH's options.
    if (!configured && env.GIT_SSH) return;
    env.GIT_SSH_COMMAND = `${configured || "ssh"} -oBatchMode=yes -oConnectTimeout=${connect} -oServerAliveInterval=${alive}`;
  }

  #succeeded(outcome: GitOutcome): GitOutcome {
    if (outcome.ok) return outcome;
    const [, cause, remedy] = CAUSES.find(([pattern]) => pattern.test(outcome.stderr)) ?? [];
    if (cause) throw new FetchError(`${this.#host} ${cause}`, remedy);
    throw new FetchError(`git could not read it from ${this.#host}`, "Run git ls-remote with its URL to see why.");
  }
}
