import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { onTestFinished } from "vitest";
import { contentOf, REMOTE } from "./repository.js";

export const CLI = resolve("dist/cli.js");

/** The environment without what a CI job, a git hook or the user's own git config would add to it. */
export const CLEAN_ENV = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(GIT(?!OPS_LINT_CACHE_DIR)|CI$|CI_|NO_COLOR|FORCE_COLOR|PRE_COMMIT)/.test(name),
    ),
  ),
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@example.com",
};

/** A directory on disk, in which to run git and the built CLI. Files are as for `treeOf`; null removes one. */
export class Checkout {
  constructor(readonly directory) {}

  path(file) {
    return join(this.directory, file);
  }

  at(directory) {
    return new Checkout(this.path(directory));
  }

  read(file) {
    return readFileSync(this.path(file), "utf8");
  }

  write(files) {
    for (const [file, content] of Object.entries(files)) {
      rmSync(this.path(file), { recursive: true, force: true });
      if (content === null) continue;
      mkdirSync(dirname(this.path(file)), { recursive: true });
      if (content.symlink) symlinkSync(content.symlink, this.path(file));
      else writeFileSync(this.path(file), contentOf(content));
    }
    return this;
  }

  git(...args) {
    return execFileSync("git", args, { cwd: this.directory, env: CLEAN_ENV, encoding: "utf8", stdio: "pipe" }).trim();
  }

  stage(files = {}) {
    this.write(files).git("add", "--all");
    return this;
  }

  /** The new commit's id. */
  commit(files = {}, message = "Change") {
    this.stage(files).git("commit", "--quiet", "--allow-empty", "--message", message);
    return this.git("rev-parse", "HEAD");
  }

  spawn(program, args, env = {}) {
    const options = { cwd: this.directory, env: { ...CLEAN_ENV, ...env }, encoding: "utf8", maxBuffer: 1 << 28 };
    const { status, stdout, stderr } = spawnSync(program, args, options);
    return { status, stdout, stderr };
  }

  run(args = [], env = {}) {
    return this.spawn(process.execPath, [CLI, ...args], env);
  }

  /** The JSON report, with the exit status. */
  report(args = [], env = {}) {
    const { status, stdout, stderr } = this.run([...args, "--format", "json"], env);
    if (status === 2) throw new Error(stderr);
    return { ...JSON.parse(stdout), status };
  }
}

/** A directory outside git, which is removed when the test ends. */
export function directoryWith(files = {}) {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "gitops-lint-")));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return new Checkout(directory).write(files);
}

/** A repository on `main` whose first commit holds these files. With none, it has no commit yet. */
export function repositoryWith(files?) {
  const checkout = directoryWith();
  checkout.git("init", "--quiet", "--initial-branch", "main");
  checkout.git("remote", "add", "origin", REMOTE);
  if (files) checkout.commit(files, "Start");
  return checkout;
}
