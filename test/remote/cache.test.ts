import { existsSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cacheDirectory, DiskCache } from "../../src/remote/cache.js";
import { directoryWith } from "../support/checkout.js";

const entriesOf = (directory) =>
  readdirSync(join(directory, "store-v1"))
    .filter((name) => name !== ".gitignore")
    .map((name) => join(directory, "store-v1", name));
const age = (file, hours) => utimesSync(file, Date.now() / 1000 - hours * 3600, Date.now() / 1000 - hours * 3600);

test("the directory is the variable's, else the platform's", () => {
  expect(cacheDirectory({ GITOPS_LINT_CACHE_DIR: "/mine", XDG_CACHE_HOME: "/xdg" }, "linux")).toBe("/mine");
  expect(cacheDirectory({ XDG_CACHE_HOME: "/xdg" }, "linux")).toBe("/xdg/gitops-lint");
  expect(cacheDirectory({}, "linux")).toBe(join(homedir(), ".cache/gitops-lint"));
  expect(cacheDirectory({}, "darwin")).toBe(join(homedir(), "Library/Caches/gitops-lint"));
  expect(cacheDirectory({ LOCALAPPDATA: "/local" }, "win32")).toBe("/local/gitops-lint");
});

test("another run reads an entry, and no other user can", () => {
  const { directory } = directoryWith();
  expect(new DiskCache(directory).get("key")).toBeUndefined();
  new DiskCache(directory).set("key", "value");
  expect(new DiskCache(directory).get("key").toString()).toBe("value");
  expect([join(directory, "store-v1"), ...entriesOf(directory)].map((it) => statSync(it).mode & 0o077)).toEqual([0, 0]);
});

test("a damaged entry is a miss, and can be written again", () => {
  const { directory } = directoryWith();
  const cache = new DiskCache(directory);
  cache.set("key", "value");
  const [file] = entriesOf(directory);
  writeFileSync(file, readFileSync(file).subarray(0, -1));
  expect(cache.get("key")).toBeUndefined();
  cache.set("key", "again");
  expect(cache.get("key").toString()).toBe("again");
});

test("a cache that cannot be written is always empty", () => {
  const file = join(directoryWith().directory, "file");
  writeFileSync(file, "");
  const cache = new DiskCache(file);
  cache.set("key", "value");
  expect(cache.get("key")).toBeUndefined();
});

test("a full cache drops what was used longest ago, and what a killed run left", () => {
  const { directory } = directoryWith();
  const cache = new DiskCache(directory, 2500);
  for (const key of ["read", "unread"]) cache.set(key, "x".repeat(1000));
  writeFileSync(join(directory, "store-v1/half.tmp"), "x");
  for (const file of entriesOf(directory)) age(file, 2);
  cache.get("read");
  cache.set("new", "x".repeat(1000));
  expect(["read", "unread", "new"].filter((key) => cache.get(key))).toEqual(["read", "new"]);
  expect(entriesOf(directory)).toHaveLength(2);
});

test("cleaning leaves the user's own files in the directory", () => {
  const { directory } = directoryWith();
  writeFileSync(join(directory, "notes"), "");
  const cache = new DiskCache(directory);
  cache.set("key", "value");
  cache.clean();
  expect([cache.get("key"), existsSync(join(directory, "notes"))]).toEqual([undefined, true]);
});
