import { compareText } from "./words.js";

/** A version as Helm, Flux and Argo CD read it, through Masterminds/semver. npm's rules differ on many ranges. */
export interface Version {
  /** Major, minor and patch. A part that is left out is zero. */
  readonly numbers: readonly [bigint, bigint, bigint];
  readonly prerelease: string;
  readonly metadata: string;
}

/** One comparison. `given` counts the parts before the first that is a wildcard or left out. */
interface Comparator {
  readonly operator: string;
  readonly bound: Version;
  readonly given: number;
}

const LABEL = String.raw`[\dA-Za-z-]+(?:\.[\dA-Za-z-]+)*`;
const VERSION = new RegExp(String.raw`^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?(?:-(${LABEL}))?(?:\+(${LABEL}))?$`);
const COMPARISON = new RegExp(
  String.raw`(!=|[<>]=?|=[<>]?|~>?|\^|) ?v?([\dxX*]+(?:\.[\dxX*]+){0,2})(?:-(${LABEL}))?(?:\+${LABEL})?(?:$| ?, ?(?!$)| )`,
  "y",
);
const LONGEST = 512;

export function parseVersion(text: string): Version | undefined {
  const match = text.length > LONGEST ? null : VERSION.exec(text);
  if (!match) return undefined;
  const [, major = "", minor = "0", patch = "0", prerelease = "", metadata = ""] = match;
  if (/(?:^|\.)0\d+(?:\.|$)/.test(prerelease)) return undefined;
  return { numbers: [BigInt(major), BigInt(minor), BigInt(patch)], prerelease, metadata };
}

/** -1, 0 or 1. Metadata does not count. */
export function compareVersions(a: Version, b: Version): number {
  return compareParts(a, b, 3) || comparePrereleases(a.prerelease, b.prerelease);
}

/** A test of versions, or undefined if the text is no constraint. */
export function parseConstraint(text: string): ((version: Version) => boolean) | undefined {
  if (text.length > LONGEST) return undefined;
  const groups = text.split("||").map(parseGroup);
  if (!groups.every((group) => group !== undefined)) return undefined;
  // A prerelease matches only comparisons of which one names a prerelease.
  return (version) =>
    groups.some(
      (group) =>
        (!version.prerelease || group.some(({ bound }) => bound.prerelease)) &&
        group.every((comparison) => holds(comparison, version)),
    );
}

/** False if either text does not parse. */
export function satisfiesConstraint(version: string, constraint: string): boolean {
  return highestVersion([version], constraint) !== undefined;
}

/** The highest of the versions that meet a constraint, and of equal ones the first. */
export function highestVersion(versions: readonly string[], constraint: string): string | undefined {
  const meets = parseConstraint(constraint);
  let best: { text: string; version: Version } | undefined;
  for (const text of versions) {
    const version = parseVersion(text);
    if (version && meets?.(version) && (!best || compareVersions(version, best.version) > 0)) best = { text, version };
  }
  return best?.text;
}

function parseGroup(written: string): Comparator[] | undefined {
  const spaced = written.trim().replaceAll(/\s+/g, " ");
  const text = spaced.replaceAll(/([^ ,]+) - /g, ">=$1 <=");
  const group: Comparator[] = [];
  for (let at = 0; at < text.length || at === 0; at = COMPARISON.lastIndex) {
    COMPARISON.lastIndex = at;
    const [, operator = "", numbers, prerelease] = COMPARISON.exec(text) ?? [];
    if (numbers === undefined) return undefined;
    const parts = [...numbers.split("."), "x"];
    const given = parts.findIndex((part) => /^[xX*]$/.test(part));
    const bound = parseVersion((parts.slice(0, given).join(".") || "0") + (prerelease ? `-${prerelease}` : ""));
    if (!bound) return undefined;
    group.push({ operator, bound, given });
  }
  return group;
}

function holds({ operator, bound, given }: Comparator, version: Version): boolean {
  const order = compareVersions(version, bound);
  const isFull = given === 3;
  const isZero = bound.numbers.every((number) => number === 0n);
  const shares = (parts: number): boolean => compareParts(version, bound, parts) === 0;
  switch (operator) {
    case "<":
      return order < 0;
    case ">=":
    case "=>":
      return order >= 0;
    case ">":
      return (isFull || given === 0 ? order : compareParts(version, bound, given)) > 0;
    case "<=":
    case "=<":
      return (isFull ? order : compareParts(version, bound, given || 2)) <= 0;
    case "!=":
      return !shares(given || 3) || (given !== 1 && version.prerelease !== bound.prerelease);
    case "^":
      return order >= 0 && shares(Math.min(given || 3, bound.numbers.findIndex((number) => number > 0n) + 1 || 3));
    case "~":
    case "~>":
      return order >= 0 && shares(isFull && isZero ? 0 : Math.min(given, 2));
    default:
      return isFull ? order === 0 : order >= 0 && shares(given);
  }
}

function compareParts(a: Version, b: Version, parts: number): number {
  const differences = a.numbers.slice(0, parts).map((number, index) => number - (b.numbers[index] ?? 0n));
  return Math.sign(Number(differences.find(Boolean) ?? 0));
}

function comparePrereleases(a: string, b: string): number {
  if (!a || !b) return Number(!a) - Number(!b);
  const [left, right] = [a.split("."), b.split(".")];
  const index = left.findIndex((part, at) => part !== right[at]);
  const [x, y] = [left[index], right[index]];
  if (x === undefined || y === undefined) return Math.sign(left.length - right.length);
  const [isNumber, isOtherNumber] = [/^\d+$/.test(x), /^\d+$/.test(y)];
  if (isNumber !== isOtherNumber) return isNumber ? -1 : 1;
  return (isNumber && Math.sign(x.length - y.length)) || compareText(x, y);
}
