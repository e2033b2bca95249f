import { expect, test } from "vitest";
import { mergeLayers, parseSet, setLayer } from "../../src/helm/index.js";

const place = { file: "app.yaml" };
const after = (expression, mode = "typed", values = {}) => {
  const below = [{ values, placeOf: () => place }];
  return mergeLayers([...below, setLayer(below, expression, mode, place)]);
};

test.each([
  ["a.b=1,c=TRUE,d=null,e=", { a: { b: 1 }, c: true, d: null, e: "" }],
  ["a=007,b=1.5,c=-3,d=0", { a: "007", b: "1.5", c: -3, d: 0 }],
  ["a\\.b=x\\,y=z", { "a.b": "x,y=z" }],
  ["a={x,2},b=y", { a: ["x", 2], b: "y" }],
  ["a[1].b=x", { a: [null, { b: "x" }] }],
])("--set %s", (expression, expected) => {
  expect(after(expression)).toEqual(expected);
});

test("--set-string types nothing, and --set-literal splits nothing", () => {
  expect(after("a=1,b=true", "string")).toEqual({ a: "1", b: "true" });
  expect(after("a=1,b=\\{", "literal")).toEqual({ a: "1,b=\\{" });
});

test("an index edits the list that is already there", () => {
  expect(after("a[0].b=2", "typed", { a: [{ b: 1, c: 1 }, "x"] })).toEqual({ a: [{ b: 2, c: 1 }, "x"] });
});

test.each(["a", "a=1,b", "=1", "a={x", "a[70000]=1"])("Helm refuses %s", (expression) => {
  expect(parseSet(expression, "typed")).toBeUndefined();
});
