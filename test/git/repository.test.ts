import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync, utimesSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { findRepository, treeBelow } from "../../src/git/repository.js";
import { LIMITS } from "../../src/model/index.js";
import { manifestsWith } from "../../src/tree/search.js";
import { Memo, UnreadableFile } from "../../src/util/index.js";
import { directoryWith, repositoryWith } from "../support/checkout.js";

const treeOf = (listing) => treeBelow(listing, ".", new Memo());
const contents = (tree) => Object.fromEntries(tree.files.map((file) => [file, tree.read(file)]));

function open(checkout) {
  const repository = findRepository(checkout.directory);
  const working = repository.workingTree();
  return { repository, working, committed: repository.commit(repository.resolve("HEAD")) };
}

describe("the working tree", () => {
  it("has tracked and untracked files as on disk, and neither deleted nor ignored ones", () => {
    const checkout = repositoryWith({ ".gitignore": "*.log", same: "1", edited: "2", "dir/gone": "3" });
    checkout.write({ edited: "two", "dir/gone": null, "new é\n.yaml": "4", "debug.log": "5" });
    const tree = treeOf(open(checkout).working);
    expect(contents(tree)).toEqual({ ".gitignore": "*.log", same: "1", edited: "two", "new é\n.yaml": "4" });
    expect(tree.kind("dir")).toBeUndefined();
  });

  it("shares the very blob of an unchanged file with a commit, even if it was touched", () => {
    const checkout = repositoryWith({ same: "1", touched: "2", edited: "3" }).write({ edited: "three" });
    utimesSync(checkout.path("touched"), 1, 1);
    const { working, committed } = open(checkout);
    const shared = [...working].filter(([path, { blob }]) => committed.get(path).blob === blob);
    expect(shared.map(([path]) => path)).toEqual(["same", "touched"]);
    expect(treeOf(working).id("edited")).toBe(checkout.git("hash-object", "edited"));
    expect(treeOf(committed).read("edited")).toBe("3");
  });

  it("takes a file as unchanged if only autocrlf sets it apart", () => {
    const checkout = repositoryWith({ "a.yaml": "a: 1\n" });
    checkout.git("config", "core.autocrlf", "true");
    checkout.write({ "a.yaml": "a: 1\r\n" });
    const { working, committed } = open(checkout);
    expect(treeOf(working).id("a.yaml")).toBe(treeOf(committed).id("a.yaml"));
  });

  it("reads and searches each copy of a content as it is checked out", () => {
    const attributes = "a.yaml working-tree-encoding=UTF-16LE\nb.yaml eol=crlf\n";
    const copies = { "a.yaml": Buffer.from("a: 1\n", "utf16le"), "b.yaml": "a: 1\r\n", "c.yaml": "a: 1\n" };
    const tree = treeOf(open(repositoryWith({ ".gitattributes": attributes, ...copies })).working);
    expect([tree.read("b.yaml"), tree.read("c.yaml")]).toEqual(["a: 1\r\n", "a: 1\n"]);
    expect(manifestsWith(tree, "a: 1")).toEqual(expect.arrayContaining(["b.yaml", "c.yaml"]));
  });

  it("has the committed content of a file that a filter has changed on disk", () => {
    const checkout = repositoryWith({ ".gitattributes": "secret filter=crypt\n" });
    checkout.git("config", "filter.crypt.clean", "tr a-z n-za-m");
    utimesSync(checkout.write({ secret: "plain" }).path("secret"), 1, 1);
    checkout.commit();
    expect(treeOf(open(checkout).working).read("secret")).toBe("cynva");
  });

  it("sees an edit that git is told to overlook", () => {
    const checkout = repositoryWith({ assumed: "1", skipped: "2" });
    checkout.git("update-index", "--assume-unchanged", "assumed");
    checkout.git("update-index", "--skip-worktree", "skipped");
    const { working, committed } = open(checkout.write({ assumed: "one", skipped: "two" }));
    expect(contents(treeOf(working))).toEqual({ assumed: "one", skipped: "two" });
    expect(contents(treeOf(committed))).toEqual({ assumed: "1", skipped: "2" });
  });

  it("has what a sparse checkout leaves out", () => {
    const checkout = repositoryWith({ "in/a": "1", "out/b": "2" });
    checkout.git("sparse-checkout", "set", "in");
    expect(contents(treeOf(open(checkout).working))).toEqual({ "in/a": "1", "out/b": "2" });
  });

  it("does not read through a directory that has become a symlink", () => {
    const outside = directoryWith({ "a.yaml": "hidden" });
    const checkout = repositoryWith({ "dir/a.yaml": "1" }).write({ dir: { symlink: outside.directory } });
    const tree = treeOf(open(checkout).working);
    expect([tree.files, tree.kind("dir"), tree.resolve("dir/a.yaml")]).toEqual([[], "symlink", ".."]);
  });

  it("takes a submodule, checked out or not, and a nested repository for submodules", () => {
    const checkout = repositoryWith({ a: "1" });
    checkout.git("update-index", "--add", "--cacheinfo", `160000,${checkout.git("rev-parse", "HEAD")},vendor`);
    checkout.write({ "vendor/x": "", "nested/b": "" }).git("init", "--quiet", "nested");
    const tree = treeOf(open(checkout).working);
    expect([tree.files, tree.kind("vendor/x"), tree.kind("nested/b")]).toEqual([["a"], "submodule", "submodule"]);
  });

  it("gives a SHA-256 repository's ids", () => {
    const checkout = directoryWith();
    checkout.git("init", "--quiet", "--object-format=sha256");
    checkout.commit({ a: "1" });
    expect(treeOf(open(checkout.write({ b: "2" })).working).id("b")).toBe(checkout.git("hash-object", "b"));
  });
});

describe("the index", () => {
  it("has what is staged, whatever is on disk", () => {
    const checkout = repositoryWith({ a: "1", b: "2" }).stage({ a: "staged", b: null, link: { symlink: "a" } });
    checkout.write({ a: "on disk", intended: "3" }).git("add", "--intent-to-add", "intended");
    const tree = treeOf(findRepository(checkout.directory).index());
    expect([contents(tree), tree.resolve("link")]).toEqual([{ a: "staged" }, "a"]);
  });
});

describe("a commit", () => {
  it("gives manifests, other files and large ones byte for byte", () => {
    const files = { "a.yaml": "a: é\n", empty: "", "notes.txt": "0123 blob 4\n\n", "big.yaml": "x".repeat(2 ** 21) };
    const checkout = repositoryWith(files);
    const repository = findRepository(checkout.directory);
    expect(contents(treeOf(repository.commit(repository.resolve("HEAD"))))).toEqual(files);
  });

  it("refuses a file over the limit without fetching it", () => {
    const checkout = repositoryWith({ "huge.yaml": new Uint8Array(LIMITS.fileBytes.most + 1), "a.yaml": "a" });
    const repository = findRepository(checkout.directory);
    const tree = treeOf(repository.commit(repository.resolve("HEAD")));
    expect(tree.read("a.yaml")).toBe("a");
    expect(() => tree.read("huge.yaml")).toThrow("huge.yaml is over the limit");
  });

  it("fails only the file whose content a partial clone lacks, and fetches nothing", () => {
    const origin = repositoryWith({ "a.yaml": "old", "b.yaml": "same" });
    origin.commit({ "a.yaml": "new" });
    origin.git("config", "uploadpack.allowFilter", "true");
    const clone = directoryWith();
    clone.git("clone", "--quiet", "--filter=blob:none", `file://${origin.directory}`, ".");
    const repository = findRepository(clone.directory);
    const tree = treeOf(repository.commit(repository.resolve("HEAD~1")));
    expect(() => tree.read("a.yaml")).toThrow(UnreadableFile);
    expect(tree.read("b.yaml")).toBe("same");
  });

  it("leaves out a crafted path that climbs", () => {
    const checkout = repositoryWith({ a: "1" });
    const input = `040000 tree ${checkout.git("rev-parse", "HEAD^{tree}")}\t..\n`;
    const crafted = execFileSync("git", ["mktree"], { cwd: checkout.directory, input, encoding: "utf8" }).trim();
    const commit = checkout.git("commit-tree", "-m", "Crafted", crafted);
    expect([...findRepository(checkout.directory).commit(commit).keys()]).toEqual([]);
  });
});

describe("git", () => {
  it("runs no program that the repository's config names, and leaves the index alone", async () => {
    const checkout = repositoryWith({ ".gitattributes": "* filter=a=b diff=x\n", "a.yaml": "1" });
    const program = checkout.write({ ".git/program": '#!/bin/sh\ntouch "$0.ran"\n' }).path(".git/program");
    chmodSync(program, 0o755);
    for (const key of [
      "core.fsmonitor",
      "filter.a=b.clean",
      "filter.a=b.process",
      "diff.x.textconv",
      "diff.external",
    ]) {
      checkout.git("config", key, program);
    }
    checkout.git("config", "filter.a=b.required", "true");
    // An index older than its files makes git compare their content.
    utimesSync(checkout.path(".git/index"), 1, 1);
    const index = readFileSync(checkout.path(".git/index"));
    const { repository, working, committed } = open(checkout);
    expect([working, committed, repository.index()].map((one) => treeOf(one).read("a.yaml"))).toEqual(["1", "1", "1"]);
    await repository.listAhead(false);
    expect(existsSync(`${program}.ran`)).toBe(false);
    expect(readFileSync(checkout.path(".git/index"))).toEqual(index);
  });

  it.each([
    ["working tree", false, { a: "2", b: "3" }],
    ["index", true, { a: "1" }],
  ])("lists the %s ahead, for the next reading alone", async (_, staged, files) => {
    const checkout = repositoryWith({ a: "1" }).write({ a: "2", b: "3" });
    const repository = findRepository(checkout.directory);
    const list = () => treeOf(staged ? repository.index() : repository.workingTree());
    await repository.listAhead(staged);
    checkout.stage({ late: "4" });
    expect(contents(list())).toEqual(files);
    expect(list().files).toEqual(["a", "b", "late"]);
  });

  it("names the branch that is checked out and origin's default one, each without the other", () => {
    const checkout = repositoryWith({ "apps/a": "1", HEAD: "a file" });
    const branches = (head) => findRepository(checkout.path("apps")).branches(head);
    checkout.git("switch", "--quiet", "--create", "topic");
    expect(branches()).toEqual(["topic"]);
    checkout.git("update-ref", "refs/remotes/origin/live", "HEAD");
    checkout.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/live");
    expect(branches()).toEqual(["topic", "live"]);
    checkout.git("switch", "--quiet", "--detach");
    expect([branches(), branches("topic")]).toEqual([["live"], ["topic", "live"]]);
    checkout.git("checkout", "--quiet", "--orphan", "unborn");
    expect(branches()).toEqual(["live"]);
  });

  it("takes a revision that looks like an option for a name", () => {
    const checkout = repositoryWith({ a: "1" });
    const repository = findRepository(checkout.directory);
    expect([repository.resolve("--all"), repository.resolve("^HEAD")]).toEqual([undefined, undefined]);
    checkout.git("update-ref", "refs/heads/--all", "HEAD");
    expect(repository.resolve("--all")).toBe(checkout.git("rev-parse", "HEAD"));
  });
});
