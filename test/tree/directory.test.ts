import { execFileSync } from "node:child_process";
import { mkdirSync, truncateSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { LIMITS } from "../../src/model/index.js";
import { directoryTree } from "../../src/tree/directory.js";
import { EntryTree } from "../../src/tree/entry-tree.js";
import { Memo, UnreadableFile } from "../../src/util/index.js";
import { directoryWith } from "../support/checkout.js";

describe("a directory's tree", () => {
  it("has hidden files, odd names and empty directories, but nothing of git's or npm's", () => {
    const disk = directoryWith({ ".sourceignore": "", "[a] (b)/*é.yaml": "", ".git/HEAD": "", "x/node_modules/a": "" });
    mkdirSync(disk.path("empty"));
    const tree = directoryTree(disk.directory);
    expect(tree.files).toEqual([".sourceignore", "[a] (b)/*é.yaml"]);
    expect(tree.list(".")).toEqual([".sourceignore", "[a] (b)", "empty", "x"]);
  });

  it("drops a byte-order mark from the text and keeps it in the bytes", () => {
    const tree = directoryTree(directoryWith({ "a.yaml": "\uFEFFa: 1" }).directory);
    expect([tree.read("a.yaml"), tree.size("a.yaml")]).toEqual(["a: 1", 7]);
  });

  it("follows no symlink out of the root", () => {
    const disk = directoryWith({
      "outside/secret.yaml": "hidden",
      "root/up": { symlink: "../outside" },
      "root/file.yaml": { symlink: "../outside/secret.yaml" },
    });
    const tree = directoryTree(disk.path("root"));
    expect(tree.files).toEqual([]);
    expect([tree.resolve("up/secret.yaml"), tree.resolve("file.yaml")]).toEqual(["..", ".."]);
    expect(() => tree.read("up/secret.yaml")).toThrow(UnreadableFile);
  });

  it("does not follow a symlink that replaces a file after the listing", () => {
    const disk = directoryWith({ "secret.yaml": "hidden", "root/a.yaml": "a" });
    const tree = directoryTree(disk.path("root"));
    disk.write({ "root/a.yaml": { symlink: "../secret.yaml" } });
    expect(() => tree.read("a.yaml")).toThrow(UnreadableFile);
  });

  it("leaves out a named pipe, which would block a read for ever", () => {
    const disk = directoryWith();
    execFileSync("mkfifo", [disk.path("pipe.yaml")]);
    expect(directoryTree(disk.directory).list(".")).toEqual([]);
  });

  it("says why a file cannot be read", () => {
    const disk = directoryWith({ "a.yaml": "" });
    const tree = directoryTree(disk.directory);
    disk.write({ "a.yaml": null });
    expect(() => tree.read("a.yaml")).toThrow("a.yaml cannot be read: no such file or directory");
  });

  it("refuses a file over the limit only when its content is asked for", () => {
    const disk = directoryWith({ "huge.yaml": "" });
    truncateSync(disk.path("huge.yaml"), LIMITS.fileBytes.most + 1);
    const tree = directoryTree(disk.directory);
    expect(tree.id("huge.yaml")).toBe("unread:huge.yaml");
    expect(() => tree.read("huge.yaml")).toThrow("huge.yaml is over the limit of 67,108,864 bytes in a file.");
  });

  it("refuses more files than the limit", () => {
    const entries = new Map(Array.from({ length: LIMITS.files.most + 1 }, (_, n) => [`${n}`, { kind: "submodule" }]));
    expect(() => new EntryTree(entries, new Memo())).toThrow("The repository is over the limit of 500,000 files.");
  });
});
