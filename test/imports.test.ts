import { readFileSync } from "node:fs";
import { posix } from "node:path";
import fastGlob from "fast-glob";
import { expect, test } from "vitest";

/** A layer imports only from itself and from earlier rows. */
const LAYERS = [
  ["util"],
  ["model"],
  ["tree"],
  ["git"],
  ["yaml"],
  ["kubernetes"],
  ["secrets"],
  ["gotemplate"],
  ["helm"],
  ["kustomize"],
  ["flux", "argocd", "helmfile"],
  ["graph"],
  ["plan"],
  ["diff"],
  ["api"],
  ["config"],
  ["lint"],
  ["edit"],
  ["report"],
  ["remote"],
  ["session"],
  ["built-in"],
  ["index"],
  ["cli"],
];
const ENGINES = LAYERS.find((row) => row.includes("flux"));

const layerOf = (path) =>
  path.startsWith("rules/")
    ? "rules"
    : path
        .replace("engines/", "")
        .split("/")[1]
        .replace(/\.[jt]s$/, "");
const rowOf = (path) => LAYERS.findIndex((row) => row.includes(layerOf(path)));

const imports = fastGlob.sync(["src/**/*.ts", "rules/**/*.ts"]).flatMap((from) =>
  [...readFileSync(from, "utf8").matchAll(/(?:from |import\()"([^"]+)"/g)].map(([, specifier]) => ({
    from,
    to: specifier.startsWith(".") ? posix.join(posix.dirname(from), specifier) : specifier,
  })),
);
const fromSource = imports.filter(({ from, to }) => from.startsWith("src/") && /^(src|rules)\//.test(to));

test("every source file is in a layer", () => {
  expect(fastGlob.sync("src/**/*.ts").filter((file) => rowOf(file) < 0)).toEqual([]);
});

test("imports flow one way", () => {
  const backwards = fromSource.filter(({ from, to }) => layerOf(from) !== layerOf(to) && rowOf(to) >= rowOf(from));
  expect(fromSource.length).toBeGreaterThan(100);
  expect(backwards).toEqual([]);
});

test("only one file wires in the engines and the built-in rules", () => {
  const wiring = fromSource.filter(
    ({ from, to }) => layerOf(from) !== layerOf(to) && [...ENGINES, "rules"].includes(layerOf(to)),
  );
  // The API hands rules the helpers of each system.
  const strays = wiring.filter(({ from }) => from !== "src/built-in.ts" && layerOf(from) !== "api");
  expect(strays).toEqual([]);
});

test("built-in rules import only the API", () => {
  const foreign = imports.filter(
    ({ from, to }) => from.startsWith("rules/") && !to.startsWith("rules/") && to !== "src/api/index.js",
  );
  expect(foreign).toEqual([]);
});

test("no files import each other in a circle", () => {
  const targets = new Map();
  for (const { from, to } of imports) targets.set(from, [...(targets.get(from) ?? []), to.replace(/\.js$/, ".ts")]);
  const circles = [];
  const done = new Set();
  const visit = (file, path) => {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(" → "));
    else if (!done.has(file)) {
      for (const next of targets.get(file) ?? []) visit(next, [...path, file]);
      done.add(file);
    }
  };
  for (const file of targets.keys()) visit(file, []);
  expect(circles).toEqual([]);
});
