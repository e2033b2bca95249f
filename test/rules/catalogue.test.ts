import { existsSync, readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { RULES } from "../../rules/index.js";
import { fixtureFiles, lintFixture, pageFiles, VARIANTS } from "../support/fixtures.js";
import { findingsOf } from "../support/repository.js";

test("every rule directory is in the catalogue, once", () => {
  const directories = readdirSync("rules").filter((name) => existsSync(`rules/${name}/rule.ts`));
  expect(RULES.map(({ id }) => id).sort()).toEqual(directories.sort());
});

describe.each(RULES.map(({ id }) => id))("%s", (id) => {
  const own = (result) => result.findings.filter(({ rule }) => rule === id);
  const errors = (result) => findingsOf(result).filter((finding) => finding.startsWith("error"));

  test("has a page and its three fixtures", () => {
    expect(readFileSync(`rules/${id}/README.md`, "utf8")).toMatch(new RegExp(`^# ${id}\n`));
    expect(VARIANTS.filter((variant) => !existsSync(`fixtures/${id}/${variant}`))).toEqual([]);
  });

  test("flags its failing fixture, in a file of it, with a remedy", () => {
    const files = fixtureFiles(id, "failing");
    const findings = own(lintFixture(id, files));
    expect(findings).not.toEqual([]);
    for (const { file, message, remedy } of findings) {
      expect(files).toHaveProperty([file]);
      expect(`${message}\n${remedy}`).toMatch(/\w.*\n.*\w/s);
      expect(message + remedy).not.toMatch(/\bundefined\b(?! variable)|\[object/);
    }
  });

  test("passes its fixed fixture, which has no error at all", () => {
    const result = lintFixture(id, fixtureFiles(id, "fixed"));
    expect([...own(result), ...errors(result)]).toEqual([]);
  });

  test("stays silent on its near miss", () => {
    expect(own(lintFixture(id, fixtureFiles(id, "near-miss")))).toEqual([]);
  });

  test("agrees with the examples on its page", () => {
    const [before, after] = [pageFiles(id, "Before"), pageFiles(id, "After")];
    expect(before).not.toEqual({});
    expect(after).not.toEqual({});
    expect(own(lintFixture(id, { ...fixtureFiles(id, "failing"), ...before }))).not.toEqual([]);
    expect(own(lintFixture(id, { ...fixtureFiles(id, "fixed"), ...after }))).toEqual([]);
  });
});
