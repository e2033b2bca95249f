import { execFile } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import yaml from "js-yaml";
import { urlOf } from "./git-server.mjs";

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
    return repository;
  }

  /** Text, a manifest or a list of either, as this scenario has it. */
  text(content) {
    const text = [content].flat().map(dump).join("---\n");
    return text.replaceAll("$ID", this.#id).replaceAll("$REPO", urlOf(this.#id));
  }

  /** Writes the files, removes those that are null, and gives the new commit's id. */
  async commit(files) {
    for (const [path, content] of Object.entries(files)) {
      const file = join(this.directory, path);
      if (content === null) {
        rmSync(file, { recursive: true });
      } else {
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, this.text(content));
      }
    }
    await this.#git("add", "--all");
    const settings = ["user.name=lab", "user.email=lab@example.com", "maintenance.auto=false"];
    await this.#git(...settings.flatMap((setting) => ["-c", setting]), "commit", "--allow-empty", "--message=Change");
    return this.#git("rev-parse", "HEAD");
  }

  async #git(...args) {
    const { stdout } = await run("git", args, { cwd: this.directory });
    return stdout.trim();
  }
}
