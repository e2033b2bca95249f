import { stringify } from "yaml";
import type { Graph, Owner } from "../model/index.js";
import { forEachLeaf, groupBy, type Mapping, type Value, valueAt } from "../util/index.js";

/** By config key: the entries that would settle what the graph could only guess, as YAML. */
export function proposalsFor(graph: Graph): Map<string, string> {
  const sections = [roots(graph), clusters(graph), plugins(graph), environments(graph)];
  return new Map(sections.flatMap((section) => (section ? [[section.key, textOf(section)]] : [])));
}

interface Proposal {
  readonly key: string;
  readonly value: Value;
  readonly comment: string;
  /** It holds no blank to fill in, so it is written without `#`. */
  readonly isComplete?: boolean;
}

function textOf({ key, value, comment, isComplete }: Proposal): string {
  const yaml = stringify({ [key]: value }, { lineWidth: 0, aliasDuplicateObjects: false });
  return `# ${comment}\n${isComplete ? yaml : yaml.replace(/^(?=.)/gm, "# ")}`;
}

function roots({ roots: owners }: Graph): Proposal | undefined {
  const value = owners.flatMap(({ root, id, home, resource, defaultNamespace = "" }): Mapping[] => {
    if (!root?.chart) return [];
    const { directory: path, valueFiles } = root.chart;
    if (!resource.origin.template) return [{ cluster: home.name, manifest: resource.manifest }];
    const files = valueFiles.length > 0 && { valueFiles };
    return [{ name: id.name, cluster: home.name, engine: "argocd", path, namespace: defaultNamespace, ...files }];
  });
  const comment = "Charts that render Applications, and that nothing here deploys. Remove those that are not live.";
  return value.length > 0 ? { key: "roots", value, comment, isComplete: true } : undefined;
}

function clusters({ owners }: Graph): Proposal | undefined {
  const selecting = owners.filter(({ unknowns }) => unknowns.some(({ reference }) => reference === "clusters"));
  const labels = Object.assign({}, ...selecting.map(selectedLabels));
  const registered = selecting.length > 0 ? [{ name: "my-cluster", labels }] : [];
  const ofFlux = groupBy(
    owners.filter(({ engine }) => engine === "flux"),
    ({ home }) => home.name,
  );
  const withVariables = [...ofFlux].flatMap(([name, own]) => {
    const open = own.flatMap(({ unknowns }) => unknowns.filter(({ reason }) => reason === "variable"));
    const names = open.flatMap(({ reference }) => /^\$\{(\w+)\}$/.exec(reference)?.[1] ?? []).sort();
    return names.length > 0 ? [{ name, variables: Object.fromEntries(names.map((it) => [it, "fill-in"])) }] : [];
  });
  const value = [...registered, ...withVariables];
  const comment = "Each cluster, with the labels that generators select by and the variables that cannot be read.";
  return value.length > 0 ? { key: "clusters", value, comment } : undefined;
}

/** The labels that the `clusters` generators of an ApplicationSet ask for. */
function selectedLabels({ resource: { manifest } }: Owner): Record<string, string> {
  const labels = new Map<string, string>();
  const generators = valueAt(manifest, "spec", "generators");
  forEachLeaf(generators, (leaf, path) => {
    if (!path.includes("clusters")) return;
    if (path.at(-2) === "matchLabels") labels.set(String(path.at(-1)), String(leaf));
    if (path.at(-3) === "matchExpressions" && path.at(-1) === "key")
      labels.set(String(leaf), String(valueAt(generators, ...path.slice(0, -1), "values", 0) ?? "fill-in"));
  });
  labels.delete("argocd.argoproj.io/secret-type");
  return Object.fromEntries(labels);
}

function plugins({ owners }: Graph): Proposal | undefined {
  const names = owners.flatMap(({ unknowns }) => unknowns.flatMap(({ plugin }) => plugin ?? []));
  const value = { plugins: Object.fromEntries(names.map((name) => [name, "kustomize build"])) };
  const comment = "Plugins that may only build a kustomization. Keep those that do.";
  return names.length > 0 ? { key: "argocd", value, comment } : undefined;
}

function environments({ roots: owners, settings }: Graph): Proposal | undefined {
  const names = new Set(
    owners.filter(({ engine }) => engine === "helmfile").map(({ id }) => id.namespace || "default"),
  );
  const comment = "Helmfile's environments. Keep those that are deployed.";
  if (names.size < 2 || settings.helmfileEnvironments) return undefined;
  return { key: "helmfile", value: { environments: [...names] }, comment };
}
