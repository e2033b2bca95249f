import { readFileSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { RULES } from "../../rules/index.js";
import { formatPage } from "../../src/report/page.js";
import { Checkout, directoryWith } from "../support/checkout.js";

test("explain prints the rule's page from any directory", () => {
  const { stdout, status } = directoryWith().run(["explain", "empty-path"]);
  expect(stdout).toBe(readFileSync("rules/empty-path/README.md", "utf8"));
  expect(status).toBe(0);
});

test.each([
  ["empty-pth", "did you mean empty-path?"],
  ["../docs", "gitops-lint rules lists them."],
])("explain %s exits 2 with a way on", (id, advice) => {
  expect(directoryWith().run(["explain", id])).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(advice),
  });
});

test("on a terminal a page is wrapped, and its YAML keeps its lines", () => {
  const page =
    "# id\n\nOne `two`\nthree.\n\n- a b c d e f g h i j k l m n o p\n  q\n- r\n\n```yaml\n# a.yaml\nb:\n  - c\n```\n";
  expect(stripVTControlCharacters(formatPage(page, { color: true, width: 30 }))).toBe(
    "id\n\nOne two three.\n\n- a b c d e f g h i j k l m n\n  o p q\n- r\n\n    # a.yaml\n    b:\n      - c\n",
  );
});

test("rules lists every rule once", () => {
  const here = directoryWith();
  const ids = RULES.map(({ id }) => id);
  expect(here.report(["rules"]).rules.map(({ id }) => id)).toEqual(ids);
  expect(
    here
      .run(["rules"])
      .stdout.match(/(?<=^ {2})\S+/gm)
      .sort(),
  ).toEqual(ids.sort());
});

test("graph prints each of its formats", () => {
  const graph = (format) =>
    new Checkout(process.cwd()).run(["graph", "examples/five-footguns", "--format", format]).stdout;
  expect(graph("tree")).toMatch(/Kustomization\/flux-system\/billing +apps\/billing .*1 with data.*after shop/);
  expect(graph("mermaid")).toMatch(/^flowchart LR\n/);
  expect(JSON.parse(graph("json")).owners).toHaveLength(5);
});

test("the index of the rules is current", () => {
  const check = new Checkout(process.cwd()).spawn(process.execPath, ["scripts/rule-index.mjs", "--check"]);
  expect(check).toMatchObject({ stderr: "", status: 0 });
});
