import { isUtf8 } from "node:buffer";
import { type Analysis, analyse, graphOf, type Registry } from "../lint/analyse.js";
import { type Finding, type FixEdit, idText, isStuck, type LintResult, type Tree } from "../model/index.js";
import { isSopsFile } from "../secrets/index.js";
import { withFiles } from "../tree/views.js";
import { compareText, groupBy, listed, remember } from "../util/index.js";
import { EditableFile, EditRefused } from "../yaml/edit.js";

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
    const edited = editedFiles(after, accepted);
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
    const reason = refusalOf(() => {
      const files = Object.fromEntries(editedFiles(tree, [...accepted, ...batch]));
      return damageBy(registry, analysis, withFiles(tree, files));
    });
    if (!reason) accepted.push(...batch);
    else if (batch.length === 1) refused.push({ finding, reason });
    else for (const half of [batch.slice(0, batch.length / 2), batch.slice(batch.length / 2)]) attempt(half);
  };
  const editable = findings.filter((finding) => {
    const reason = refusalOf(() => (changesBy(tree, [finding]).length > 0 ? undefined : "it would change nothing"));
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

/** The new text of each file that changes. */
function editedFiles(tree: Tree, findings: readonly Finding[]): Map<string, string> {
  return new Map(changesBy(tree, findings).map(({ file, source, changes }) => [file, source.textWith(changes)]));
}

interface FileChanges {
  readonly file: string;
  readonly source: EditableFile;
  readonly changes: ReadonlyMap<number, string>;
}

const editableFiles = (): WeakMap<Tree, Map<string, EditableFile>> => new WeakMap();

/** What is added comes first, so that a run cut short has lost nothing. */
function changesBy(tree: Tree, findings: readonly Finding[]): FileChanges[] {
  const distinct = groupBy(
    findings.flatMap(({ fix }) => fix?.edits ?? []),
    (edit) => JSON.stringify(edit),
  );
  const edits = [...distinct.values()].map(([edit]) => edit).sort(inSafeOrder);
  const sources = remember(tree.memo.table(editableFiles), tree, () => new Map<string, EditableFile>());
  return [...groupBy(edits, ({ at }) => tree.resolve(at.file) ?? at.file)].flatMap(([file, inFile]) => {
    const source = remember(sources, file, () => openForEdit(tree, file, inFile[0].at.file));
    const changes = source.changes(inFile);
    return changes.size > 0 ? { file, source, changes } : [];
  });
}

/** Removals go last, and from the end of a list, so that every index still means what the rule saw. */
function inSafeOrder(a: FixEdit, b: FixEdit): number {
  const position = ({ at }: FixEdit): string => (at.path ?? []).map((key) => String(key).padStart(9)).join("\0");
  if (a.op === "remove" && b.op === "remove") return compareText(position(b), position(a));
  return Number(a.op === "remove") - Number(b.op === "remove");
}

function openForEdit(tree: Tree, file: string, name: string): EditableFile {
  if (tree.kind(file) !== "file") throw new EditRefused(`${name} is no file within the root`);
  if (isSopsFile(tree, file)) throw new EditRefused(`${name} is encrypted, and an edit would break its MAC`);
  if (!isUtf8(tree.bytes(file))) throw new EditRefused(`${name} is not UTF-8`);
  return new EditableFile(exactText(tree, file), name);
}

/** With its byte-order mark. */
export function exactText(tree: Tree, file: string): string {
  return Buffer.from(tree.bytes(file)).toString();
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
