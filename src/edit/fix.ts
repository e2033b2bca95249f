import { type Analysis, analyse, graphOf, type Registry } from "../lint/analyse.js";
import { type Finding, type FixEdit, idText, isStuck, type LintResult, type Tree } from "../model/index.js";
import { withFiles } from "../tree/views.js";
import { listed } from "../util/index.js";
import { EditRefused } from "../yaml/edit.js";
import { changesBy, editedFiles, withEdits } from "./edits.js";

/** What `--fix` would do. Nothing is written yet. */
export interface Fixes {
  readonly before: Tree;
  readonly after: Tree;
  /** The files that differ, in the order in which to write them. */
  readonly files: readonly string[];
  readonly applied: readonly Finding[];
  readonly refused: readonly SkippedFix[];
  /** The run's result before the fixes, and once they are in. */
  readonly found: LintResult;
  readonly remaining: LintResult;
}

export interface SkippedFix {
  readonly finding: Finding;
  /** Completes "It is not applied, since …". */
  readonly reason: string;
}

// A fix can bring to light what was not rendered before. Going on until none is left makes a second run change nothing.
const MOST_ROUNDS = 10;

/** Works out the fixes of a run's findings, and keeps those that are safe to merge as they are. */
export function planFixes(registry: Registry, analysis: Analysis): Fixes {
  const files = new Set<string>();
  const applied: Finding[] = [];
  const found = analyse(registry, analysis);
  let [after, remaining] = [analysis.head, found];
  for (let round = 1; ; round++) {
    const fixable = round > MOST_ROUNDS ? [] : remaining.findings.filter(({ fix }) => fix);
    const { accepted, refused } = acceptSafeFixes(registry, analysis, after, fixable);
    if (accepted.length === 0) {
      return { before: analysis.head, after, files: [...files], applied, refused, found, remaining };
    }
    const edited = editedFiles(after, fixEditsOf(accepted));
    for (const file of edited.keys()) files.add(file);
    applied.push(...accepted);
    after = withFiles(after, Object.fromEntries(edited));
    remaining = analyse(registry, { ...analysis, head: after });
  }
}

/** Tries all fixes at once, since a plan costs as much as a run, and halves a set that does harm. */
function acceptSafeFixes(
  registry: Registry,
  analysis: Analysis,
  tree: Tree,
  findings: readonly Finding[],
): { accepted: Finding[]; refused: SkippedFix[] } {
  const accepted: Finding[] = [];
  const refused: SkippedFix[] = [];
  const attempt = (batch: readonly Finding[]): void => {
    const [finding] = batch;
    if (!finding) return;
    const reason = refusalOf(() => damageBy(registry, analysis, withEdits(tree, fixEditsOf([...accepted, ...batch]))));
    if (!reason) accepted.push(...batch);
    else if (batch.length === 1) refused.push({ finding, reason });
    else for (const half of [batch.slice(0, batch.length / 2), batch.slice(batch.length / 2)]) attempt(half);
  };
  const editable = findings.filter((finding) => {
    const reason = refusalOf(() =>
      changesBy(tree, fixEditsOf([finding])).length > 0 ? undefined : "it would change nothing",
    );
    if (reason) refused.push({ finding, reason });
    return !reason;
  });
  attempt(editable);
  return { accepted, refused };
}

function refusalOf(judge: () => string | undefined): string | undefined {
  try {
    return judge();
  } catch (error) {
    if (error instanceof EditRefused) return error.message;
    throw error;
  }
}

/** A broken build prunes nothing, so the plan alone would pass a fix that breaks one. */
function damageBy(registry: Registry, { head, settings }: Analysis, fixed: Tree): string | undefined {
  const { plan = [] } = analyse({ ...registry, rules: [] }, { head: fixed, settings, comparison: { base: head } });
  const lost = plan.filter(({ action }) => action === "delete" || action === "replace");
  if (lost.length > 0) return `it would delete ${listed(lost.map(({ object }) => idText(object)))}`;
  const stuck = graphOf(registry, fixed, settings).owners.filter(isStuck);
  const before = stuck.length > 0 ? graphOf(registry, head, settings).owners : [];
  const working = new Set(before.filter((owner) => !isStuck(owner)).map(({ key }) => key));
  const broken = stuck.filter(({ key }) => working.has(key));
  return broken.length > 0 ? `${listed(broken.map(({ name }) => name))} would no longer build` : undefined;
}

function fixEditsOf(findings: readonly Finding[]): FixEdit[] {
  return findings.flatMap(({ fix }) => fix?.edits ?? []);
}

/** A sentence for each fix, made or not. */
export function describeFixes({ applied, refused }: Fixes, verb: "Fixed" | "Would fix"): string[] {
  const what = ({ file, line, fix }: Finding): string => `${file}:${line} (${fix?.title})`;
  const sentences = [
    ...applied.map((finding) => `${verb} ${what(finding)}.`),
    ...refused.map(({ finding, reason }) => `Left ${what(finding)}, since ${reason}.`),
  ];
  return sentences.length > 0 ? sentences : ["No finding has an automatic fix."];
}
