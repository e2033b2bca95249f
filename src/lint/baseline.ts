import {
  compareSeverity,
  failsToBuild,
  type Graph,
  idKey,
  type Owner,
  type Place,
  type Severity,
  type Subject,
  type Tree,
} from "../model/index.js";
import { directoryOf, relocatedRoots } from "../plan/roots.js";
import { textOf } from "../tree/text.js";
import { isSameValue, remember } from "../util/index.js";
import { splitDocuments } from "../yaml/documents.js";
import { type Checks, check } from "./check.js";
import { type MergedReport, mergeReports, type RatedReport, subjectKeys } from "./collect.js";

/** The findings that `base` had not: one of their subjects is new, or they have grown worse. */
export function newAgainst(checks: Checks, base: Graph, head: Graph, reports: readonly MergedReport[]): MergedReport[] {
  const reporting = checks.rules.filter(({ rule }) => reports.some((merged) => merged.rule === rule.id));
  // Whether a comment was idle depends on every rule.
  const rules = reporting.some(({ rule }) => rule.scope === "suppressions") ? checks.rules : reporting;
  const old = rules.length > 0 ? check({ ...checks, rules }, base).reports : [];
  const baseline = new Baseline(
    base,
    head,
    old.flatMap(({ parts }) => parts),
  );
  const changeRules = new Set(rules.filter(({ rule }) => rule.scope === "change").map(({ rule }) => rule.id));
  // Many apps may share one line. A new warning on it must not bring back another app's old error.
  return reports.flatMap(({ parts }) => {
    const [first, ...rest] = parts.filter((part) => changeRules.has(part.rule) || !baseline.has(part));
    return first ? mergeReports([first, ...rest]) : [];
  });
}

/** What the tree rules reported at the base, or would have reported if it had built. */
class Baseline {
  readonly #reported = new Map<string, { readonly severity: Severity; readonly files: Set<string> }>();
  readonly #formerOwners = new Map<Owner, Owner[]>();
  readonly #mended: ReadonlySet<Owner>;
  /** A cluster is named after its root's directory, so it gets a new name when that moves. */
  readonly #movedClusters: readonly { readonly from: string; readonly to: string }[];

  /** `reports` come worst first for each subject. */
  constructor(
    readonly base: Graph,
    readonly head: Graph,
    reports: readonly RatedReport[],
  ) {
    for (const rated of reports) {
      for (const key of subjectKeys(rated)) {
        remember(this.#reported, key, () => ({ severity: rated.severity, files: new Set<string>() })).files.add(
          rated.report.at.file,
        );
      }
    }
    this.#mended = mendedOwners(base, head);
    this.#movedClusters = relocatedRoots(base, head).map(({ root, successor }) => ({
      from: directoryOf(root),
      to: directoryOf(successor),
    }));
  }

  has(rated: RatedReport): boolean {
    return rated.report.existing === true || this.#wasReported(rated) || this.#wasBehindFailure(rated);
  }

  /** A finding that names an owner also counts under the name of the owner that its objects came from. */
  #wasReported(rated: RatedReport): boolean {
    const { severity, report } = rated;
    const wasAsBad = (key: string, file?: string): boolean => {
      const before = this.#reported.get(key);
      return !!before && compareSeverity(severity, before.severity) >= 0 && (!file || before.files.has(file));
    };
    const fresh = subjectKeys(rated).filter(
      (key) => !wasAsBad(key) && !this.#movedClusters.some(({ from, to }) => wasAsBad(key.replaceAll(to, () => from))),
    );
    if (fresh.length === 0) return true;
    const moves = [...new Set(report.subjects.flatMap(ownerOf))].flatMap((owner) =>
      this.#formerOwnersOf(owner).map((former) => ({ owner, former })),
    );
    return fresh.every((key) =>
      moves.some(({ owner, former }) =>
        // An owner that stays may keep a like finding of its own, so then the file must be the same too.
        wasAsBad(renamed(key, owner, former), this.head.owner(former.key) && report.at.file),
      ),
    );
  }

  #formerOwnersOf(owner: Owner): Owner[] {
    return remember(this.#formerOwners, owner, () => {
      const holders = (graph: Graph, key: string): Owner[] =>
        (graph.clusters.get(owner.cluster.name)?.objects.get(key) ?? []).map((object) => object.owner);
      const formers = owner.objects.flatMap(({ key }) =>
        holders(this.base, key).filter((former) => !holders(this.head, key).some((it) => it.key === former.key)),
      );
      return [...new Set(formers)];
    });
  }

  /** A build that fails shows no object, so what is wrong in its untouched files only comes to light when it is mended. */
  #wasBehindFailure({ report: { subjects, at, related = [] } }: RatedReport): boolean {
    if (this.#mended.size === 0) return false;
    const named = subjects.flatMap(ownerOf);
    const owners = named.length > 0 ? named : this.head.owners.filter((owner) => reads(owner, at.file));
    return (
      owners.some((owner) => this.#mended.has(owner)) &&
      owners.every((owner) => this.#mended.has(owner) || this.base.owner(owner.key)) &&
      [at, ...related.map((place) => place.at)].every((place) => isUntouched(place, this.base.tree, this.head.tree))
    );
  }
}

function ownerOf(subject: Subject): Owner[] {
  if (typeof subject === "string") return [];
  return ["owner" in subject ? subject.owner : subject];
}

function renamed(key: string, owner: Owner, former: Owner): string {
  return key
    .split(owner.key)
    .map((part) => part.replaceAll(owner.name, () => former.name).replaceAll(idKey(owner.id), () => idKey(former.id)))
    .join(former.key);
}

/** The owners that build at the head but not at the base, with the same settings, and those that they bring back. */
function mendedOwners(base: Graph, head: Graph): Set<Owner> {
  const mended = new Set<Owner>();
  for (const owner of head.owners) {
    const before = base.owner(owner.key);
    const isMended = before
      ? failsToBuild(before) && !failsToBuild(owner) && isSameValue(before.resource.manifest, owner.resource.manifest)
      : owner.parent && mended.has(owner.parent) && isUntouched(owner.resource.origin.place, base.tree, head.tree);
    if (isMended) mended.add(owner);
  }
  return mended;
}

function reads({ inputs, objects }: Owner, file: string): boolean {
  return inputs.some((input) => input.file === file) || objects.some(({ origin }) => origin.place.file === file);
}

/** The file is the same at the base, or holds the very same document. */
function isUntouched({ file, document }: Place, base: Tree, head: Tree): boolean {
  if (base.kind(file) !== "file" || head.kind(file) !== "file") return false;
  const [before, after] = [textOf(base, file), textOf(head, file)];
  const text = document === undefined ? undefined : splitDocuments(after)[document]?.text.trim();
  return before === after || splitDocuments(before).some((other) => other.text.trim() === text);
}
