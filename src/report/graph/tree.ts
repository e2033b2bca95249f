import { count, type Graph, groupBy, listed, type Owner, type RootKind } from "../../model/index.js";
import { logText, printable } from "../escape.js";
import type { ReportOptions } from "../options.js";
import { type Branch, drawBranches, paragraphs, type Style, styleOf } from "../style.js";
import { coverageTotals, NO_OWNER } from "../summary.js";
import { unknownNoun } from "../unknowns.js";
import { contentText, dataCount, ENGINES, pathsOf, pruningText, stateOf } from "./facts.js";

const ROOTS: Readonly<Record<RootKind, string>> = {
  config: "named in the config",
  self: "which applies itself",
  bootstrap: "bootstrapped",
  stub: "bootstrapped",
  instance: "synced by a FluxInstance",
  helmfile: "applied by running helmfile",
  fallback: "applied from outside this repository",
};

/** Each cluster with its roots, and under each owner the owners that it applies. */
export function graphTree(graph: Graph, options: ReportOptions): string {
  const style = styleOf(options);
  const { paint } = style;
  const { owners, clusters, tree } = graph;
  const blocks = [...groupBy(graph.roots, (root) => root.home)].map(([home, roots]) => {
    const origins = roots.map(({ engine, root }) => `${ENGINES[engine]}, ${ROOTS[root?.kind ?? "fallback"]}`);
    const title = `${paint.bold("Cluster")} ${paint.bold.cyan(printable(home.name))}`;
    const branches = roots.map((root) => branchOf(style, graph, root));
    return [`${title}  ${paint.dim([...new Set(origins)].join("; "))}`, ...drawBranches(style, branches)];
  });
  const complete = owners.filter(({ unknowns }) => unknowns.length === 0).length;
  const totals = coverageTotals({ files: tree.files.length, clusters: clusters.size, owners: owners.length, complete });
  const legend = "Each owner applies its path, and with it the owners drawn below it. ? marks what cannot be seen.";
  return logText(paragraphs([...blocks, [owners.length > 0 ? paint.dim(legend) : NO_OWNER, totals]]));
}

function branchOf(style: Style, graph: Graph, owner: Owner): Branch {
  const { paint } = style;
  const unknowns = [...groupBy(owner.unknowns, ({ reason }) => reason)].flatMap(([reason, group]) => {
    const references = group.map(({ reference }) => reference);
    const text = `? ${unknownNoun(reason)}: ${printable(listed(references, 2))}`;
    return reason === "build-failure" ? [] : [{ text: paint.yellow(text) }];
  });
  const failure = owner.failure ? [{ text: paint.red(`! ${printable(owner.failure.message)}`) }] : [];
  const children = owner.children.map((child) => branchOf(style, graph, child));
  return { text: ownerText(style, graph, owner), children: [...failure, ...unknowns, ...children] };
}

function ownerText({ paint }: Style, graph: Graph, owner: Owner): string {
  const { id, name, policy, cluster, home, dependsOn } = owner;
  const data = dataCount(graph, owner);
  const releases = owner.objects.filter((object) => object.release).length;
  const isBroken = ["failed", "missing"].includes(stateOf(owner));
  const needs = dependsOn.map((on) => (on.id.namespace === id.namespace ? "" : `${on.id.namespace}/`) + on.id.name);
  const facts = [
    (isBroken ? paint.red : paint.dim)(contentText(owner)),
    releases > 0 && paint.dim(count(releases, "Helm release")),
    data > 0 && paint.magenta(`${data} with data`),
    (policy.prune === "automatic" && !policy.suspended ? paint.dim : paint.green)(pruningText(owner)),
    needs.length > 0 && paint.dim(`after ${printable(listed(needs))}`),
    cluster !== home && `deploys to ${paint.cyan(printable(cluster.name))}`,
    owner.assumed && !owner.parent?.assumed && paint.yellow("assumed"),
  ];
  const title = paint.dim(printable(name.slice(0, name.length - id.name.length))) + paint.bold(printable(id.name));
  const paths = paint.blue(printable(listed(pathsOf(owner), 2)));
  return [title, paths, facts.filter(Boolean).join(paint.dim(" · "))].filter(Boolean).join("  ");
}
