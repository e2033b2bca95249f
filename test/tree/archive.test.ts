import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { archiveTree } from "../../src/tree/archive.js";
import { tgz } from "./tgz.js";

test("an archive gives its regular files", () => {
  const tree = archiveTree(
    tgz({ "./a/b.txt": "b", "a/empty": "", "a/link": { symlink: "/etc" }, c: "c".repeat(9999) }),
  );
  expect(tree.files).toEqual(["a/b.txt", "a/empty", "c"]);
  expect([tree.read("a/b.txt"), tree.size("c"), tree.kind("a/link")]).toEqual(["b", 9999, undefined]);
});

test.each([
  ["names a path outside itself", () => tgz({ "a/../../b": "" })],
  ["names a path outside itself", () => tgz({ "/b": "" })],
  ["is not a whole gzip file", () => tgz({ a: "a" }).subarray(0, 30)],
  ["is not a whole tar file", () => gzipSync(gunzipSync(tgz({ a: "a".repeat(2000) })).subarray(0, 1024))],
  ["is not a whole tar file", () => gzipSync("text")],
  ["is compressed twice", () => gzipSync(tgz({ a: "a" }))],
  ["is over the limit", () => Buffer.concat(Array(101).fill(gzipSync(Buffer.alloc(1 << 20))))],
])("an archive that %s is refused", (message, make) => {
  expect(() => archiveTree(make())).toThrow(message);
});
