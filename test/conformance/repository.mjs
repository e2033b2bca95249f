import { execFile } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import yaml from "js-yaml";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const run = promisify(execFile);

/** One scenario's git repository, which Argo CD and the plan both read. */
export class Repository {
  #id;
  #directory;
  #url;

  constructor(id, directory) {
    this.#id = id;
    this.#directory = directory;
    this.#url = pathToFileURL(directory).href;
  }

  async create() {
    mkdirSync(this.#directory, { recursive: true });
    await this.#git("init", "--initial-branch=main");
    await this.#git("remote", "add", "origin", this.#url);
  }

  /** A manifest, or text, as this scenario has it. */
  text(content) {
    const text = typeof content === "string" ? content : yaml.dump(content, { noRefs: true });
    return text.replaceAll("$ID", this.#id).replaceAll("$REPO", this.#url);
  }

  /** Writes the files, removes those that are null, and gives the new commit's id. */
  async commit(files) {
    for (const [path, content] of Object.entries(files)) {
      const file = join(this.#directory, path);
      if (content === null) {
        rmSync(file, { recursive: true });
      } else {
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, this.text(content));
      }
    }
    await this.#git("add", "--all");
    await this.#git("-c", "user.name=lab", "-c", "user.email=lab@example.com", "commit", "--message=Change");
    return this.#git("rev-parse", "HEAD");
  }

  /** The entries of the last commit's plan. */
  async plan() {
    const args = [CLI, "plan", "--base", "HEAD~1", "--format", "json", "--fail-on", "never"];
    const { stdout } = await run(process.execPath, args, { cwd: this.#directory });
    return JSON.parse(stdout).plan;
  }

  async #git(...args) {
    const { stdout } = await run("git", args, { cwd: this.#directory });
    return stdout.trim();
  }
}
