import { expect } from "vitest";
import { migrate } from "../../src/edit/migrate/index.js";
import { analyse } from "../../src/lint/analyse.js";
import { idText } from "../../src/model/index.js";
import { changedPaths } from "../../src/tree/views.js";
import { Memo } from "../../src/util/index.js";
import { PRODUCT, SETTINGS, treeOf } from "../support/repository.js";

/** The migration of `edits` laid over `base`. With `rules`, it goes on to their layout. */
export function migrationOf(base, edits, { rules = [], allowDelete = [] } = {}) {
  const memo = new Memo();
  const head = treeOf({ ...base, ...edits }, memo);
  const comparison = { base: treeOf(base, memo), allowDelete };
  return { ...migrate(PRODUCT, { head, comparison, settings: SETTINGS }, rules), head, allowDelete, rules };
}

/** Judges each stage anew, and gives what the stages delete. */
export function deletedBy({ stages, obstacles, head, allowDelete, rules }) {
  expect(obstacles).toEqual([]);
  if (rules.length === 0 && stages.length > 0) expect(changedPaths(stages.at(-1).after, head)).toEqual([]);
  return stages.flatMap(({ before, after, title }) => {
    const comparison = { base: before, allowDelete };
    const { findings, plan } = analyse(PRODUCT, { head: after, comparison, settings: SETTINGS });
    expect(
      findings.filter(({ severity }) => severity === "error").map(({ message }) => message),
      title,
    ).toEqual([]);
    return plan.filter(({ action }) => action === "delete" || action === "replace").map(({ object }) => idText(object));
  });
}

export const filesOf = ({ before, after }) => changedPaths(before, after);
