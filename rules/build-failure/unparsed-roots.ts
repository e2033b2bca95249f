import {
  type Graph,
  isChartTemplate,
  isExamplePath,
  isInside,
  loadYaml,
  manifestsWith,
  type Owner,
  type Report,
  textOf,
} from "../../src/api/index.js";

/** The top-level lines by which a file is known to declare an owner, though it does not parse. */
const OWNER_KINDS = [
  { engine: "argocd", group: "argoproj.io/", kind: /^\s?kind:\s*["']?Application(?:Set)?\b/m },
  { engine: "flux", group: "kustomize.toolkit.fluxcd.io/", kind: /^\s?kind:\s*["']?Kustomization\b/m },
  { engine: "flux", group: "fluxcd.controlplane.io/", kind: /^\s?kind:\s*["']?FluxInstance\b/m },
];

/** A tag of Go, Jinja, Terraform, ERB or ytt where YAML has no place for one: something renders the file first. */
const TEMPLATE = /(?:^|: |- )[ \t]{0,200}(?:\{[{%]|%\{|<%|#@)|^[ \t]{0,200}\$\{/m;

/** The files that would be roots if they parsed. No owner is found in them, so no owner's failure reports them. */
export function* unparsedRoots(graph: Graph, base: Graph | undefined): Iterable<Report> {
  const { tree, owners } = graph;
  const formerRoots = new Set(base?.roots.filter((root) => root.engine !== "helmfile" && !root.assumed).map(fileOf));
  for (const file of new Set([...formerRoots, ...likelyRoots(graph)])) {
    const error = tree.kind(file) === "file" ? loadYaml(tree, file).error : undefined;
    if (error?.cause !== "syntax" || owners.some((owner) => reads(owner, file))) continue;
    const isKnownRoot = formerRoots.has(file);
    if (!isKnownRoot && (isNeverApplied(graph, file) || owners.some((owner) => deploysAround(owner, file)))) continue;
    // Beside other roots, a loose file may be a leftover that nobody applies.
    const isSure = isKnownRoot || owners.length === 0;
    yield {
      severity: isSure ? undefined : "warning",
      message: `${file} ${isSure ? "declares" : "may declare"} a root, but is not valid YAML: ${error.message}. Until it is mended, it cannot be applied, and what it deploys is not checked.`,
      remedy: "Mend the file.",
      at: { file, line: error.line, column: error.column },
      label: "the parser stops here",
      subjects: [file],
      // At the base the same file may have been only a warning.
      key: isKnownRoot ? "anew" : undefined,
    };
  }
}

/** Where all roots of an engine are installed ones, such as bootstrap's, a loose owner is no root. */
function likelyRoots({ tree, roots }: Graph): string[] {
  return OWNER_KINDS.flatMap(({ engine, group, kind }) => {
    const known = roots.filter((owner) => owner.engine === engine);
    if (known.length > 0 && !known.some(({ root }) => root?.kind === "fallback")) return [];
    return manifestsWith(tree, group).filter((file) => /\.ya?ml$/.test(file) && kind.test(textOf(tree, file)));
  });
}

function isNeverApplied({ tree }: Graph, file: string): boolean {
  return isExamplePath(file) || isChartTemplate(tree, file) || TEMPLATE.test(textOf(tree, file));
}

function reads({ inputs, failure }: Owner, file: string): boolean {
  return failure?.place.file === file || inputs.some((input) => input.file === file);
}

/** The file lies in an owner's path, which does not read it: it is switched off. */
function deploysAround({ sources }: Owner, file: string): boolean {
  return sources.some(({ directory }) => directory !== undefined && isInside(file, directory));
}

function fileOf({ resource }: Owner): string {
  return resource.origin.place.file;
}
