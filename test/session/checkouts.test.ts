import { expect, test } from "vitest";
import { Checkouts } from "../../src/session/checkouts.js";
import { Memo } from "../../src/util/index.js";
import { repositoryWith } from "../support/checkout.js";

test("a checkout stands for a branch, and its clone for the tags and commits that it has", () => {
  const clone = repositoryWith({ at: "first" });
  const commit = clone.git("rev-parse", "HEAD");
  clone.commit({ at: "tagged" });
  clone.git("tag", "--annotate", "--message", "Release", "v1.1.0");
  clone.write({ at: "edited" });
  const checkouts = new Checkouts([`https://git.example.com/acme/shop.git=${clone.directory}`], new Memo());
  const at = (ref) => checkouts.find({ kind: "git", url: "git@git.example.com:acme/shop", ...ref })?.tree.read("at");
  expect([{}, { branch: "next" }, { revision: "main" }].map(at)).toEqual(["edited", "edited", "edited"]);
  expect([{ commit }, { tag: "v1.1.0" }, { revision: "v1.1.0" }, { semver: "1.x" }].map(at)).toEqual([
    "first",
    "tagged",
    "tagged",
    "tagged",
  ]);
  const lacking = [
    { tag: "v2.0.0" },
    { revision: "v2.0.0" },
    { revision: "a".repeat(40) },
    { url: "https://git.example.com/other" },
  ];
  expect(lacking.map(at)).toEqual(lacking.map(() => undefined));
});
