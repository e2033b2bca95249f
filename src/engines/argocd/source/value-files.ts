import { type Input, isUnresolvedText, type Place, type RenderContext } from "../../../model/index.js";
import { globMatcher, literalPrefix } from "../../../tree/glob.js";
import { joinPath, leavesRoot } from "../../../tree/paths.js";
import { repositoryTop } from "./repository.js";
import { type AppSource, placeIn } from "./spec.js";

export interface ValueFile {
  readonly written: string;
  readonly place: Place;
  readonly state: "present" | "missing" | "unknown";
  /** Its path in this repository, unless it is unknown. */
  readonly file?: string;
  /** For one that is unknown: the revision of the source that lends it. */
  readonly revision?: string;
  /** For one of `fileParameters`: the value that its content becomes. */
  readonly parameter?: string;
}

export function inputsOf(files: readonly ValueFile[]): Input[] {
  return files.flatMap(({ file, state, place }) =>
    file && state === "present" ? [{ file, role: "other", place }] : [],
  );
}

/** The files that a source hands to helm, in order. `chart` is absent for a chart that is not in this repository. */
export function valueFiles(
  source: AppSource,
  siblings: readonly AppSource[],
  chart: { readonly top: string; readonly directory: string } | undefined,
  context: RenderContext,
): ValueFile[] {
  const { tree } = context;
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
  const pathOf = ({ written, place }: { written: string; place: Place }): string | undefined => {
    const [first = "", ...rest] = written.split("/");
    const lender = lenderOf(written);
    if (isUnresolvedText(written) || /[$:]/.test(lender ? rest.join("/") : written)) return undefined;
    if (!lender) return chart && joinPath(first === "" ? chart.top : chart.directory, written);
    const top = repositoryTop({ url: lender.repoURL, revision: lender.targetRevision, place }, context);
    return typeof top === "string" ? joinPath(top, ...rest) : undefined;
  };
  const files = entries.flatMap((entry): (ValueFile & { matched?: boolean })[] => {
    const path = pathOf(entry);
    if (path !== undefined && literalPrefix(path) !== path) {
      const matches = tree.files.filter(globMatcher(path, "doublestar"));
      return matches.map((file) => ({ ...entry, state: "present", file, matched: true }));
    }
    const file = path && tree.resolve(path);
    if (!file || leavesRoot(file) || tree.kind(file) === "submodule")
      return [{ ...entry, state: "unknown", revision: lenderOf(entry.written)?.targetRevision }];
    return [{ ...entry, file, state: tree.kind(file) === "file" ? "present" : "missing" }];
  });
  // A file that is named twice keeps its first position, and an entry that spells it out beats a glob.
  const taken = new Set<string>();
  const isSpelt = (file: string): boolean => files.some((it) => it.file === file && !it.matched && !it.parameter);
  return files.filter(({ file, parameter, matched }) => {
    if (file === undefined || parameter !== undefined) return true;
    return !taken.has(file) && !(matched && isSpelt(file)) && taken.add(file);
  });
}
