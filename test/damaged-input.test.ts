import { readdirSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { formatReport } from "../src/report/index.js";
import { forEachLeaf, withValue } from "../src/util/index.js";
import { parseYaml } from "../src/yaml/parse.js";
import { fixtureFiles } from "./support/fixtures.js";
import { planOf } from "./support/repository.js";

const FIXTURES = readdirSync("fixtures").map((id) => fixtureFiles(id, "failing"));
const ODD = [
  undefined,
  null,
  "",
  0,
  true,
  [],
  {},
  [null],
  [[]],
  { a: null },
  "..",
  "/",
  "${a",
  "{{",
  "__proto__",
  "a\nb",
  "(",
];

/** The files with one field of one document replaced. The numbers choose which. */
function damaged(files, [whichFile, whichField, depth], value) {
  const names = Object.keys(files).filter((name) => typeof files[name] === "string");
  const file = names[whichFile % names.length];
  const { documents } = parseYaml(files[file], file);
  const paths = [];
  forEachLeaf(documents, (_, path) => paths.push([...path]));
  if (paths.length === 0) return { ...files, [file]: String(value) };
  const path = paths[whichField % paths.length];
  const changed = withValue({ documents }, ["documents", ...path.slice(0, Math.max(1, path.length - depth))], value);
  return { ...files, [file]: changed.documents.map((document) => JSON.stringify(document)).join("\n---\n") };
}

test("any field of a fixture may hold anything, on either side of a change", () => {
  const choice = fc.tuple(fc.nat(), fc.nat(), fc.nat(2));
  const holds = fc.property(fc.constantFrom(...FIXTURES), choice, fc.constantFrom(...ODD), (files, at, value) => {
    const other = damaged(files, at, value);
    for (const result of [planOf(files, other), planOf(other, files)]) {
      expect(formatReport(result, "text")).not.toMatch(/\bundefined\b.*\[object|\[object Object\]|TypeError/);
      for (const { line, column } of result.findings) expect(Math.min(line, column)).toBeGreaterThan(0);
    }
  });
  fc.assert(holds, { seed: 3, numRuns: Number(process.env.DAMAGED_INPUTS ?? 600) });
});
