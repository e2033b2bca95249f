import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const SETTINGS = ["user.name=example", "user.email=example@example.com", "commit.gpgsign=false"];

/** Does some work in a repository that has one commit for each set of files, and then removes it. */
export async function inRepository(commits, work) {
  const directory = mkdtempSync(join(tmpdir(), "gitops-lint-"));
  const git = (...args) => execFileSync("git", [...SETTINGS.flatMap((it) => ["-c", it]), ...args], { cwd: directory });
  try {
    git("init", "--quiet", "--initial-branch=main");
    for (const files of commits) {
      for (const [file, text] of Object.entries(files)) {
        mkdirSync(dirname(join(directory, file)), { recursive: true });
        writeFileSync(join(directory, file), text);
      }
      git("add", "--all");
      git("commit", "--quiet", "--message=Change");
    }
    return await work(directory);
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}
