import type { Place, RenderContext } from "../../model/index.js";
import { globMatcher, literalPrefix } from "../../tree/glob.js";
import { joinPath, leavesRoot } from "../../tree/paths.js";
import { isOpen } from "./kinds.js";
import { repositoryTop } from "./source/repository.js";
import { type AppSource, placeIn } from "./source/spec.js";

export interface ValueFile {
  readonly written: string;
  readonly place: Place;
  readonly state: "present" | "missing" | "unknown";
  /** Its path in this repository, unless it is unknown. */
  readonly file?: string;
  /** For one of `fileParameters`: the value that its content becomes. */
  readonly parameter?: string;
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
  const pathOf = ({ written, place }: { written: string; place: Place }): string | undefined => {
    const [first = "", ...rest] = written.split("/");
    const lender = siblings.find(({ spec }) => spec.ref !== "" && first === `$${spec.ref}`)?.spec;
    if (isOpen(written) || /[$:]/.test(lender ? rest.join("/") : written)) return undefined;
    if (!lender) return chart && joinPath(first === "" ? chart.top : chart.directory, written);
    const top = repositoryTop({ url: lender.repoURL, revision: lender.targetRevision, place }, context);
    return typeof top === "string" ? joinPath(top, ...rest) : undefined;
  };
  return entries.flatMap((entry): ValueFile[] => {
    const path = pathOf(entry);
    if (path !== undefined && literalPrefix(path) !== path) {
      const matches = tree.files.filter(globMatcher(path, "doublestar"));
      return matches.map((file) => ({ ...entry, state: "present", file }));
    }
    const file = path && tree.resolve(path);
    if (!file || leavesRoot(file) || tree.kind(file) === "submodule") return [{ ...entry, state: "unknown" }];
    return [{ ...entry, file, state: tree.kind(file) === "file" ? "present" : "missing" }];
  });
}
