import type { Failure } from "../../model/index.js";
import { nearMiss } from "../../util/index.js";
import type { RunContext } from "./context.js";
import type { HelmfileFile } from "./details.js";
import { HIDDEN, lastAt, type StateNode, shown } from "./node.js";
import { resolvePath } from "./paths.js";

/** What `needs` knows a release by. Each part is empty if the command line decides it. */
export interface ReleaseId {
  readonly Name: string;
  readonly Namespace: string;
  readonly KubeContext: string;
}

export interface Need {
  readonly node: StateNode;
  /** After its template expressions. */
  readonly text: string;
  readonly of: ReleaseId;
}

/** The first values file that helmfile stops at. `helmfile-missing-secrets` reports those under `secrets`. */
export function missingValues(files: readonly HelmfileFile[]): Failure | undefined {
  const file = files.find(
    ({ list, content, optional, assumed }) => list === "values" && content === "missing" && !optional && !assumed,
  );
  const remedy = "Add the file, or set missingFileHandler to Warn if it may be absent.";
  return file && { message: `the values file ${file.path} does not exist`, place: file.place, remedy };
}

/** Only a path that starts with a dot is surely local: any other may name a repository that Helm has been given. */
export function missingChart(nodes: readonly StateNode[], { tree, directory }: RunContext): Failure | undefined {
  const chart = lastAt(nodes, "chart");
  const isLiteral = chart && /^\.\.?\/[^{]*$/.test(chart.text) && chart.document.spells(chart.text) && !chart.doubted;
  const resolved = isLiteral ? resolvePath(tree, directory, chart.text) : undefined;
  return chart && resolved?.state === "missing"
    ? { message: `the chart ${resolved.path} does not exist`, place: chart.place }
    : undefined;
}

/**
 * A need is completed from its own release (`pkg/state/state.go`, `reformat`) and looked for in the same state, also
 * among the releases that are switched off.
 */
export function undefinedNeed(needs: readonly Need[], releases: readonly ReleaseId[]): Failure | undefined {
  const mayBe = (a: string, b: string): boolean => a === b || `${a}${b}`.includes(HIDDEN);
  for (const { node, text, of } of needs) {
    const [name = "", namespace = of.Namespace, ...rest] = text.split("/").reverse();
    const kubeContext = rest.reverse().join("/") || of.KubeContext;
    const isIt = ({ Name, Namespace, KubeContext }: ReleaseId): boolean =>
      mayBe(Name, name) &&
      (mayBe(Namespace, namespace) || !(Namespace || of.Namespace)) &&
      (mayBe(KubeContext, kubeContext) || !KubeContext);
    if (node.doubted || text.includes(HIDDEN) || releases.some(isIt)) continue;
    const spelt = nearMiss(
      name,
      releases.map(({ Name }) => Name),
    );
    const meant = releases.find(({ Name }) => Name === name) ?? releases.find(({ Name }) => Name === spelt);
    const context = meant?.KubeContext === of.KubeContext ? "" : meant?.KubeContext;
    return {
      message: shown(`${of.Name} needs ${text}, which this helmfile does not declare`),
      place: node.place,
      remedy: meant
        ? shown(`Did you mean ${[context, meant.Namespace, meant.Name].filter(Boolean).join("/")}?`)
        : "Declare that release in the same file, or remove the entry.",
    };
  }
  return undefined;
}
