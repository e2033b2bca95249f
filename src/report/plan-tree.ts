import { type Coverage, groupBy, idText, listed, type PlanEntry } from "../model/index.js";
import { printable } from "./escape.js";
import { causesOf, HARM, type PlanNode } from "./plan-causes.js";
import { type Branch, drawBranches, paragraphs, type Style } from "./style.js";
import { clusterList, destroys } from "./summary.js";

const SIBLINGS = 5;
const SIBLINGS_WITH_DATA = 12;

/** Each cause with what it takes, once for all the clusters where it takes the same. */
export function planTreeLines(style: Style, plan: readonly PlanEntry[], coverage: Coverage): string[] {
  const { paint } = style;
  const drawn = causesOf(plan).map(({ nodes }) => {
    const { cluster, owner, file, line } = nodes[0].entry;
    const title = `${paint.bold(printable(owner))}  ${paint.dim(`${printable(file)}:${line}`)}`;
    return { cluster, title, tree: drawBranches(style, branchesOf(style, nodes, nodes[0].entry)) };
  });
  const equal = groupBy(drawn, ({ title, tree }) => [title, ...tree].join("\n"));
  return paragraphs(
    [...equal.values()].map((group) => {
      const clusters = clusterList(
        group.map(({ cluster }) => cluster),
        coverage,
      );
      const [{ title, tree }] = group;
      return [clusters ? `${title}  on ${paint.cyan(printable(clusters))}` : title, ...tree];
    }),
  );
}

function branchesOf(style: Style, nodes: readonly PlanNode[], parent: PlanEntry): Branch[] {
  const fits = nodes.filter(({ worst }, index) => index < (worst === HARM.data ? SIBLINGS_WITH_DATA : SIBLINGS));
  const shown = nodes.length - fits.length > 1 ? fits : nodes;
  const branches = shown.map(({ entry, children }) => ({
    text: entryText(style, entry, parent),
    children: branchesOf(style, children, entry),
  }));
  const folded = groupBy(nodes.slice(shown.length).flatMap(entriesIn), (entry) => entry.action);
  return [...branches, ...[...folded.values()].map((entries) => ({ text: foldedText(style, entries) }))];
}

function entriesIn({ entry, children }: PlanNode): PlanEntry[] {
  return [entry, ...children.flatMap(entriesIn)];
}

function actionText({ paint }: Style, { action, acknowledged }: PlanEntry): string {
  const ink = { delete: paint.red, replace: paint.magenta, orphan: paint.yellow, move: paint.green }[action];
  return acknowledged ? paint.dim(action) : ink(action);
}

function entryText(style: Style, entry: PlanEntry, parent: PlanEntry): string {
  const { paint } = style;
  const name = printable(idText(entry.object));
  const loses = entry.data && destroys(entry);
  const parts = [
    `${actionText(style, entry)} ${loses ? paint.bold(name) : name}`,
    loses && paint.red.bold("[DATA]"),
    paint.dim(printable(remarksOn(entry, parent).join("; "))),
  ];
  return parts.filter(Boolean).join("  ");
}

/** Only what its parent's line does not already say. */
function remarksOn(entry: PlanEntry, parent: PlanEntry): string[] {
  const isTop = entry.cause.length === 0;
  const { certainty, cluster, owner, route } = entry;
  const isCollateral = (route === "namespace" || route === "crd") && owner !== parent.owner;
  const remarks = [
    cluster !== parent.cluster && `on ${cluster}`,
    (isTop || certainty !== parent.certainty) &&
      { certain: "", possible: "possible", manual: "on a manual prune" }[certainty],
    fateOf(entry, parent) || (isCollateral && `of ${owner}`),
    entry.acknowledged
      ? (isTop || !parent.acknowledged) && "acknowledged"
      : !isTop && parent.acknowledged && "NOT acknowledged",
  ];
  return remarks.flatMap((remark) => remark || []);
}

function fateOf({ action, route, declaredBy, data }: PlanEntry, parent: PlanEntry): string {
  if (action === "orphan") return "stays in the cluster";
  if (action === "move") return declaredBy ? `to ${declaredBy}` : "";
  if (action === "replace")
    return route === "force" ? "deleted and created again by force" : "uninstalled and installed anew";
  if (!declaredBy) return "";
  return `comes back${data ? " empty" : ""}${declaredBy === parent.owner ? "" : ` under ${declaredBy}`}`;
}

function foldedText(style: Style, entries: readonly [PlanEntry, ...PlanEntry[]]): string {
  const kinds = [...groupBy(entries, (entry) => entry.object.kind)].sort(([, a], [, b]) => b.length - a.length);
  const named = kinds.slice(0, 4).map(([kind, { length }]) => `${length} ${printable(kind)}`);
  const data = entries.filter((entry) => entry.data && destroys(entry)).length;
  const what = listed(kinds.length > named.length ? [...named, "others"] : named, named.length);
  const text = `${actionText(style, entries[0])} ${entries.length} more  ${style.paint.dim(what)}`;
  return data > 0 ? `${text}  ${style.paint.red.bold(`[${data} with DATA]`)}` : text;
}
