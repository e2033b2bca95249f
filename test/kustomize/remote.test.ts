import { expect, test } from "vitest";
import { remoteTarget } from "../../src/kustomize/files/remote.js";

test.each([
  ["https://example.com/org/repo//a/b?ref=v1&timeout=90s", "https://example.com/org/repo", "v1", "a/b"],
  ["https://example.com/group/sub/repo.git/a?version=v1", "https://example.com/group/sub/repo.git", "v1", "a"],
  ["https://example.com/group/sub/repo.git//a/", "https://example.com/group/sub/repo.git", undefined, "a"],
  ["https://example.com/org/project/_git/repo/a?ref=main", "https://example.com/org/project/_git/repo", "main", "a"],
  ["github.com/org/repo/config/default?ref=v1", "https://github.com/org/repo", "v1", "config/default"],
  ["git::https://example.com/org/org.github.io", "https://example.com/org/org.github.io", undefined, "."],
  ["git@example.com:org/repo/a?ref=v1", "git@example.com:org/repo", "v1", "a"],
  ["ssh://git@example.com:2222/org/repo.git//a", "ssh://git@example.com:2222/org/repo.git", undefined, "a"],
])("%s is a repository", (entry, url, revision, path) => {
  expect(remoteTarget(entry, "either")).toEqual({ reference: { kind: "git", url, revision }, path });
});

test.each([
  "https://example.com/org/repo/v1/install.yaml",
  "https://example.com/org/repo/releases/download/v1/install",
  "https://example.com/api/v4/projects/1/repository/files/a/raw?ref=main",
  "https://example.com/latest",
])("%s is a file", (url) => {
  expect(remoteTarget(url, "either").reference).toEqual({ kind: "file", url });
});
