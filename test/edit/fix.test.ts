import { expect, test } from "vitest";
import { exactText } from "../../src/edit/edits.js";
import { describeFixes, planFixes } from "../../src/edit/fix.js";
import { formatDiff } from "../../src/report/diff.js";
import { applyEdit, EditableFile } from "../../src/yaml/edit.js";
import { bootstrap, claim, configMap, fluxKustomization, kustomization } from "../support/manifests.js";
import { PRODUCT, SETTINGS, treeOf } from "../support/repository.js";

const FLEET = {
  ...bootstrap(),
  "clusters/prod/shop.yaml": fluxKustomization("shop", "./shop"),
  "shop/kustomization.yaml": kustomization(["data.yaml", "settings.yaml"]),
  "shop/data.yaml": claim("shop/data"),
  "shop/settings.yaml": configMap("shop/settings"),
};
const label = (file) => ({ op: "set", at: { file, path: ["metadata", "labels", "team"] }, value: "shop" });

/** Runs a rule that offers each edit as a fix, for as long as its file is as it was. */
function fixesOf(files, ...edits) {
  const head = treeOf({ ...FLEET, ...files });
  const rule = {
    id: "offers-fixes",
    severity: "error",
    summary: "Offers fixes.",
    check: ({ graph: { tree } }) =>
      edits.flatMap((edit, index) => {
        const file = head.resolve(edit.at.file);
        if (head.kind(file) === "file" && tree.id(file) !== head.id(file)) return [];
        const [key, at] = [`edit ${index}`, { file: "clusters/prod/shop.yaml" }];
        return { message: key, remedy: key, key, at, subjects: [key], fix: { title: key, edits: [edit] } };
      }),
  };
  return planFixes({ ...PRODUCT, rules: [rule] }, { head, settings: SETTINGS });
}

const reasons = ({ refused }) => refused.map(({ reason }) => reason);

test("applies the harmless fixes and leaves the one whose plan deletes", () => {
  const drop = { op: "remove", at: { file: "shop/kustomization.yaml", path: ["resources", 0] } };
  const fixes = fixesOf({}, label("shop/data.yaml"), drop, label("shop/settings.yaml"));
  expect(fixes.files.toSorted()).toEqual(["shop/data.yaml", "shop/settings.yaml"]);
  expect(fixes.found.findings).toHaveLength(3);
  expect(fixes.remaining.findings).toHaveLength(1);
  expect(describeFixes(fixes, "Fixed").at(-1)).toBe(
    "Left clusters/prod/shop.yaml:1 (edit 1), since it would delete PersistentVolumeClaim/shop/data.",
  );
});

test("leaves a fix that breaks a build, though a broken build deletes nothing", () => {
  const fixes = fixesOf(
    {},
    { op: "append", at: { file: "shop/kustomization.yaml", path: ["resources"] }, value: "no" },
  );
  expect(reasons(fixes)).toEqual(["Kustomization/flux-system/shop would no longer build"]);
  expect(fixes.files).toEqual([]);
});

test.each([
  ["is encrypted", "metadata: {name: a}\nsops:\n  mac: ENC[AES256_GCM,data:YQ==,iv:YQ==,tag:YQ==,type:str]\n"],
  ["is no file within the root", { symlink: "../outside.yaml" }],
  ["is not UTF-8", Buffer.from("# caf\xe9\nmetadata: {name: a}\n", "latin1")],
  ["is not valid YAML", "metadata: [\n"],
])("does not touch a file that %s", (reason, file) => {
  const fixes = fixesOf({ "a.yaml": file }, label("a.yaml"));
  expect(reasons(fixes)).toEqual([expect.stringContaining(`a.yaml ${reason}`)]);
  expect(fixes.files).toEqual([]);
});

test("edits the target of a symlink inside the root, and keeps the link", () => {
  const fixes = fixesOf({ "a.yaml": { symlink: "shop/data.yaml" } }, label("a.yaml"));
  expect(fixes.files).toEqual(["shop/data.yaml"]);
  expect(fixes.after.kind("a.yaml")).toBe("symlink");
});

test("removes the list items that the rules saw, and each only once", () => {
  const drop = (index) => ({ op: "remove", at: { file: "a.yaml", path: ["items", index] } });
  const fixes = fixesOf({ "a.yaml": "items: [a, b, c, d, e, f, g, h, i, j, k, l]\n" }, drop(2), drop(10), drop(2));
  expect(exactText(fixes.after, "a.yaml")).toBe("items: [a, b, d, e, f, g, h, i, j, l]\n");
});

test("the diff has context, but none that holds a secret", () => {
  const secret = "kind: Secret\nstringData:\n  password: hunter2\nmetadata:\n  name: a\n";
  const fixes = fixesOf(
    { "a.yaml": secret, "b.yaml": "kind: A\nmetadata:\n  name: b" },
    label("a.yaml"),
    label("b.yaml"),
  );
  expect(formatDiff(fixes)).toMatchInlineSnapshot(`
    "--- a/a.yaml
    +++ b/a.yaml
    @@ -4,2 +4,4 @@
     metadata:
       name: a
    +  labels:
    +    team: shop
    --- a/b.yaml
    +++ b/b.yaml
    @@ -1,3 +1,5 @@
     kind: A
     metadata:
    -  name: b
    \\ No newline at end of file
    +  name: b
    +  labels:
    +    team: shop
    \\ No newline at end of file
    "
  `);
});

test("the diff masks a secret on a line that changes, and shows controls as text", () => {
  const secret = "# \u0085\nkind: Secret\nstringData: {password: hunter2}\n";
  const diff = formatDiff(
    fixesOf({ "a.yaml": secret }, { op: "remove", at: { file: "a.yaml", path: ["stringData"] } }),
  );
  expect(diff).toContain("-stringData: {password: ");
  expect(diff).not.toMatch(/hunter2|\u0085/);
});

test("the diff keeps ordinary comments, but none that may hold a credential", () => {
  const files = {
    "a.yaml": "kind: A\nmetadata:\n  name: a # as agreed\n",
    "b.yaml": "kind: A\nmetadata:\n  name: b\n# the old password was hunter2\n",
    "c.yaml": "# kind: Secret\n# data:\nkind: A\nmetadata:\n  name: c\n#   db: hunter2\n",
  };
  const diff = formatDiff(fixesOf(files, ...Object.keys(files).map(label)));
  expect(diff).toContain("   name: a # as agreed\n+  labels:\n");
  expect(diff).not.toContain("hunter2");
});

test.each([
  ["flush with its key", "kind: List\nitems:\n- a: 1 # one\n  b: |\n    - text\n# two\n- a: 2\nmetadata: {}\n"],
  ["indented, with CRLF", "items:\r\n  - a: 1\r\n  - a: 2\r\n"],
  ["with an anchor", "items:\n- a: 1\n  b: &same x\n- a: 2\n  b: *same\n"],
])("edits the items of a List %s as it would the whole", (_, text) => {
  const edits = [0, 1].map((index) => ({
    op: "set",
    at: { file: "a.yaml", path: ["items", index, "c"] },
    value: index,
  }));
  const file = new EditableFile(text, "a.yaml");
  expect(file.textWith(file.changes(edits))).toBe(edits.reduce(applyEdit, text));
});
