import { execFile } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import yaml from "js-yaml";
import { urlOf } from "./git-server.mjs";

const CLI = fileURLToPath(new URL("../../../dist/cli.js", import.meta.url));
const run = promisify(execFile);
const dump = (part) => (typeof part === "string" ? part : yaml.dump(part, { noRefs: true }));

/** One scenario's git repository, which the controllers and the plan both read. */
export class Repository {
  #id;

  constructor(id, directory) {
    this.#id = id;
    this.directory = directory;
  }

  static async create(id, directory) {
    rmSync(directory, { recursive: true, force: true });
    mkdirSync(directory);
    const repository = new Repository(id, directory);
    await repository.#git("init", "--initial-branch=main", "--template=");
    await repository.#git("remote", "add", "origin", urlOf(id));
    const settings = { "user.name": "lab", "user.email": "lab@example.com", "maintenance.auto": "false" };
    for (const setting of Object.entries(settings)) await repository.#git("config", ...setting);
    return repository;
  }

  /** Text, a manifest or a list of either, as this scenario has it. */
  text(content) {
    const text = [content].flat().map(dump).join("---\n");
    return text.replaceAll("$ID", this.#id).replaceAll("$REPO", urlOf(this.#id));
  }

  /** Writes the files, and removes those that are null. */
  #write(files) {
    for (const [path, content] of Object.entries(files)) {
      const file = join(this.directory, path);
      if (content === null) {
        rmSync(file, { recursive: true });
      } else {
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, this.text(content));
      }
    }
  }

  /** Has `migrate` split a change, which no controller sees meanwhile. Gives the branches of its stages. */
  async migrate({ change = {}, rule }) {
    this.#write(change);
    const args = [CLI, "migrate", "--branch=stage", "--format=json", ...(rule ? ["--rule", rule] : [])];
    const { stdout } = await run(process.execPath, args, { cwd: this.directory });
    await this.#git("add", "--all");
    await this.#git("reset", "--hard");
    const { stages } = JSON.parse(stdout);
    if (stages.length < 2) throw new Error("migrate found nothing to guard");
    return stages.map(({ branch }) => branch);
  }

  /** Merges a branch, and gives its commit's id. */
  async advanceTo(branch) {
    await this.#git("merge", "--ff-only", branch);
    return this.#git("rev-parse", "HEAD");
  }

  /** Gives the new commit's id. */
  async commit(files) {
    this.#write(files);
    await this.#git("add", "--all");
    await this.#git("commit", "--allow-empty", "--message=Change");
    return this.#git("rev-parse", "HEAD");
  }

  async #git(...args) {
    const { stdout } = await run("git", args, { cwd: this.directory });
    return stdout.trim();
  }
}
