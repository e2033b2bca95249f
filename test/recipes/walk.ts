import { expect } from "vitest";
import { findingsOf, planOf } from "../support/repository.js";

/** Each merge, laid over those before it, deletes nothing and raises no error. Gives the files at the end. */
export function walk(start, merges) {
  let base = start;
  for (const [index, merge] of merges.entries()) {
    const result = planOf(base, merge);
    const lost = result.plan.filter(({ action }) => action === "delete" || action === "replace");
    // The owner that is being renamed or retired goes, and must take nothing along.
    const objects = lost
      .map(({ object }) => object)
      .filter(({ kind }) => !/^(Kustomization|Application(Set)?)$/.test(kind));
    const errors = findingsOf(result).filter((finding) => finding.startsWith("error"));
    expect({ objects, errors }, `merge ${index + 1}`).toEqual({ objects: [], errors: [] });
    base = { ...base, ...merge };
  }
  return base;
}

/** The rules that stop a change with an error. */
export function stoppedBy(start, merge) {
  const errors = planOf(start, merge).findings.filter(({ severity }) => severity === "error");
  return [...new Set(errors.map(({ rule }) => rule))];
}
