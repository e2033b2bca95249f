import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** End-to-end tests run the built CLI, so it must be as new as the source. No test may use the user's cache. */
export default function setup() {
  execFileSync(process.execPath, ["scripts/build.mjs", "--no-types"], { stdio: "inherit" });
  const cache = mkdtempSync(join(tmpdir(), "gitops-lint-cache-"));
  process.env.GITOPS_LINT_CACHE_DIR = cache;
  return () => rmSync(cache, { recursive: true, force: true });
}
