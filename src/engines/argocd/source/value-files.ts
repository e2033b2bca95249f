import {
  DOWNLOADED_FILE,
  type Input,
  isUnresolvedText,
  type Place,
  type RenderContext,
  type Tree,
} from "../../../model/index.js";
import { findExternal } from "../../../tree/external.js";
import { globMatcher, literalPrefix } from "../../../tree/glob.js";
import { joinPath, leavesRoot } from "../../../tree/paths.js";
import { openRepository } from "./repository.js";
import { type AppSource, placeIn, type SourceDirectory } from "./spec.js";

export interface ValueFile {
  readonly written: string;
  readonly place: Place;
  readonly state: "present" | "missing" | "unknown";
  /** As a place names it, unless it is unknown. */
  readonly file?: string;
  /** The source outside the repository that it comes from. */
  readonly input?: Input;
  /** For one that is unknown: what would bring it. */
  readonly hint?: string;
  /** For one that is unknown: the revision of the source that lends it. */
  readonly revision?: string;
  /** For one of `fileParameters`: the value that its content becomes. */
  readonly parameter?: string;
}

export function inputsOf(files: readonly ValueFile[]): Input[] {
  return files.flatMap(({ file, state, place, input }): Input[] =>
    file && state === "present" ? [...(input ? [input] : []), { file, role: "other", place }] : [],
  );
}

/** The files that a source hands to helm, in order. `chart` is absent for a chart from a Helm repository. */
export function valueFiles(
  source: AppSource,
  siblings: readonly AppSource[],
  chart: SourceDirectory | undefined,
  context: RenderContext,
): ValueFile[] {
  const { helm } = source.spec;
  const entries = [
    ...helm.valueFiles.map((written, index) => ({ written, place: placeIn(source, "helm", "valueFiles", index) })),
    ...helm.fileParameters.map(({ name, path }, index) => ({
      written: path,
      place: placeIn(source, "helm", "fileParameters", index, "path"),
      parameter: name,
    })),
  ];
  const lenderOf = (written: string): AppSource["spec"] | undefined =>
    siblings.find(({ spec }) => spec.ref !== "" && written.split("/")[0] === `$${spec.ref}`)?.spec;
  const find = ({ written, place }: { written: string; place: Place }): FoundValues | undefined => {
    const [first = "", ...rest] = written.split("/");
    const lender = lenderOf(written);
    if (/^https?:\/\/[^$]*$/.test(written)) return download(written, place, context);
    if (isUnresolvedText(written) || /[$:]/.test(lender ? rest.join("/") : written)) return undefined;
    if (!lender)
      return chart && { tree: chart.tree, path: joinPath(first === "" ? chart.top : chart.directory, written) };
    const lent = openRepository({ url: lender.repoURL, revision: lender.targetRevision, place }, context);
    return "reason" in lent ? { hint: lent.hint } : { ...lent, path: joinPath(lent.top, ...rest) };
  };
  const files = entries.flatMap((entry): (ValueFile & { matched?: boolean })[] => {
    const { tree, path, input, hint } = find(entry) ?? {};
    if (tree && path !== undefined && literalPrefix(path) !== path) {
      const matches = tree.files.filter(globMatcher(path, "doublestar"));
      return matches.map((file) => ({ ...entry, state: "present", file: tree.origin(file), input, matched: true }));
    }
    const file = path && tree?.resolve(path);
    if (!tree || !file || leavesRoot(file) || tree.kind(file) === "submodule")
      return [{ ...entry, state: "unknown", revision: lenderOf(entry.written)?.targetRevision, hint }];
    return [{ ...entry, file: tree.origin(file), input, state: tree.kind(file) === "file" ? "present" : "missing" }];
  });
  // A file that is named twice keeps its first position, and an entry that spells it out beats a glob.
  const taken = new Set<string>();
  const isSpelt = (file: string): boolean => files.some((it) => it.file === file && !it.matched && !it.parameter);
  return files.filter(({ file, parameter, matched }) => {
    if (file === undefined || parameter !== undefined) return true;
    return !taken.has(file) && !(matched && isSpelt(file)) && taken.add(file);
  });
}

interface FoundValues extends Pick<ValueFile, "input" | "hint"> {
  readonly tree?: Tree;
  readonly path?: string;
}

function download(url: string, place: Place, context: RenderContext): FoundValues {
  const found = findExternal(context, { reference: { kind: "file", url } });
  if (!found.tree) return found;
  const input: Input = { file: found.tree.origin(DOWNLOADED_FILE), role: "other", place, external: { identity: url } };
  return { tree: found.tree, path: DOWNLOADED_FILE, input };
}
