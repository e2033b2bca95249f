import { type Coverage, idText, type PlanEntry } from "../model/index.js";
import { count, groupBy, listed } from "../util/index.js";
import { printable } from "./escape.js";
import { HARM, type PlanNode, type PlanTree, planTreesOf } from "./plan-causes.js";
import { type Branch, drawBranches, paragraphs, type Style } from "./style.js";
import { clusterList, destroys } from "./summary.js";

/** How many entries are listed: at the top of a cause, below another, and anywhere if they lose data. */
interface Detail {
  readonly top: number;
  readonly below: number;
  readonly data: number;
  readonly causes: number;
}

const FULL: Detail = { top: 8, below: 5, data: 12, causes: Infinity };
const SHORT: Detail = { top: 5, below: 2, data: 12, causes: 12 };
const SHORTEST: Detail = { top: 3, below: 1, data: 6, causes: 8 };
const SCREENFUL = 40;

/** Each cause with what it takes, in as much detail as fits a screen. */
export function planTreeLines(style: Style, plan: readonly PlanEntry[], coverage: Coverage): string[] {
  const causes = planTreesOf(plan);
  for (const detail of [FULL, SHORT]) {
    const lines = causeLines(style, causes, coverage, detail);
    if (lines.length <= SCREENFUL) return lines;
  }
  return causeLines(style, causes, coverage, SHORTEST);
}

/** A cause is drawn once for all the clusters where it takes the same. One that loses data is always drawn. */
function causeLines(style: Style, causes: readonly PlanTree[], coverage: Coverage, detail: Detail): string[] {
  const { paint } = style;
  const drawn = causes.map((nodes) => {
    const { cluster, owner, file, line } = nodes[0].entry;
    const title = `${paint.bold(printable(owner))}  ${paint.dim(`${printable(file)}:${line}`)}`;
    return { nodes, cluster, title, tree: drawBranches(style, branchesOf(style, nodes, nodes[0].entry, detail)) };
  });
  const groups = [...groupBy(drawn, ({ title, tree }) => [title, ...tree].join("\n")).values()];
  const shown = new Set(groups.filter(([{ nodes }], index) => index < detail.causes || nodes[0].worst === HARM.data));
  const blocks = [...shown].map((group) => {
    const clusters = clusterList(
      group.map(({ cluster }) => cluster),
      coverage,
    );
    const [{ title, tree }] = group;
    return [clusters ? `${title}  on ${paint.cyan(printable(clusters))}` : title, ...tree];
  });
  const rest = groups.filter((group) => !shown.has(group));
  const folded = foldedBranches(
    style,
    rest.flat().flatMap(({ nodes }) => nodes),
  );
  const title = `${paint.bold(count(rest.length, "more cause"))}  ${paint.dim("--format json lists every entry")}`;
  return paragraphs([...blocks, rest.length > 0 ? [title, ...drawBranches(style, folded)] : []]);
}

function branchesOf(style: Style, nodes: readonly PlanNode[], parent: PlanEntry, detail: Detail): Branch[] {
  const most = nodes[0]?.entry === parent ? detail.top : detail.below;
  const fits = nodes.filter(({ worst }, index) => index < (worst === HARM.data ? detail.data : most));
  const shown = nodes.length - fits.length > 1 ? fits : nodes;
  const branches = shown.map(({ entry, children }) => ({
    text: entryText(style, entry, parent),
    children: branchesOf(style, children, entry, detail),
  }));
  return [...branches, ...foldedBranches(style, nodes.slice(shown.length))];
}

function foldedBranches(style: Style, nodes: readonly PlanNode[]): Branch[] {
  const byAction = groupBy(nodes.flatMap(entriesIn), (entry) => entry.action);
  return [...byAction.values()].map((entries) => ({ text: foldedText(style, entries) }));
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
      { certain: "", possible: "possible", manual: waitOf(entry) }[certainty],
    aftermathOf(entry, parent) || (isCollateral && `of ${owner}`),
    entry.acknowledged
      ? (isTop || !parent.acknowledged) && "acknowledged"
      : !isTop && parent.acknowledged && "NOT acknowledged",
  ];
  return remarks.flatMap((remark) => remark || []);
}

function waitOf({ pending }: PlanEntry): string {
  if (!pending) return "on a manual prune";
  return pending === "chart-version" ? "at the chart's next version" : "once the upgrade is no longer refused";
}

function aftermathOf({ action, route, declaredBy, data }: PlanEntry, parent: PlanEntry): string {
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
