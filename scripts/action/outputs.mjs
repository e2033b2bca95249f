// What the Action's steps tell the later ones.
import { createHash } from "node:crypto";
import { appendFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export function setOutput(name, value) {
  if (process.env.GITHUB_OUTPUT) appendFileSync(process.env.GITHUB_OUTPUT, `${name}=${value}\n`);
}

/** It follows the content of the source, since a branch or a tag of the Action can move. */
export function buildKey(action) {
  const sources = ["src", "rules", "scripts"].flatMap((folder) =>
    pathsIn(join(action, folder)).map((it) => join(folder, it)),
  );
  const files = ["package.json", "package-lock.json", ...sources.filter((path) => /\.(ts|mjs|json)$/.test(path))];
  return keyOf(
    "build",
    files.flatMap((file) => [file, readFileSync(join(action, file))]),
  );
}

/** It changes when an entry comes or goes, so a job that added nothing uploads nothing. An empty cache has none. */
export function cacheKey(directory) {
  const paths = directory ? pathsIn(directory) : [];
  return paths.length > 0 ? keyOf("cache", paths) : undefined;
}

function pathsIn(directory) {
  return existsSync(directory) ? readdirSync(directory, { recursive: true }).sort() : [];
}

function keyOf(name, parts) {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(part).update("\0");
  return `gitops-lint-${name}-${hash.digest("hex")}`;
}
