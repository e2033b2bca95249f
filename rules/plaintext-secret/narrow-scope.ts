import {
  type CreationRule,
  exposureOf,
  type Field,
  matchingRules,
  type Tree,
  type ValuesDocument,
} from "../../src/api/index.js";
import { isMoreThanSetting } from "./files.js";

/** The readable values that a creation rule for the file is written to encrypt, and that the file's own scope leaves out. */
export function missedByScope(
  tree: Tree,
  { sops, fields, place }: ValuesDocument,
): { field: Field; rule: CreationRule }[] {
  const left = fields.filter(
    (field) => !isEnvelope(field) && sops?.scope.covers(field.path) === false && exposureOf(field) !== "none",
  );
  const rules = left.length > 0 ? (matchingRules(tree, place.file).find(({ length }) => length > 0) ?? []) : [];
  return left.flatMap((field) => {
    const rule = rules.find(({ scope }, index) => {
      if (!scope.option || scope.exempts || !scope.covers(field.path)) return false;
      // A rule that covers any key at all, or a whole section, names no key. After the first, it is only a fallback.
      const namesKey = scope.covers(field.path.slice(-1)) && !scope.covers([" "]);
      return namesKey || (index === 0 && isMoreThanSetting(field));
    });
    return rule ? [{ field, rule }] : [];
  });
}

function isEnvelope({ path }: Field): boolean {
  return /^(?:apiVersion|kind|metadata|type)$/.test(String(path[0]));
}
