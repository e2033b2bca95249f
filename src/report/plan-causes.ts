import { isCrd, isNamespace, isWorkload } from "../kubernetes/kinds.js";
import { idText, type PlanEntry } from "../model/index.js";
import { compareText, groupBy } from "../util/index.js";
import { destroys } from "./summary.js";

/** An entry with all that it takes along. */
export interface PlanNode {
  readonly entry: PlanEntry;
  /** Worst first. */
  readonly children: PlanNode[];
  /** The `harm` of the worst entry in it. */
  worst: number;
  /** Entries in it, its own included. */
  size: number;
}

/** What one owner does on one cluster because of one line, worst first. */
export type PlanTree = readonly [PlanNode, ...PlanNode[]];

/** How much a reviewer should care. Lower is worse, so that a sort puts the worst first. */
export const HARM = { data: 0, holder: 1, workload: 2, other: 3, kept: 4 } as const;

function harmOf(entry: PlanEntry): number {
  if (!destroys(entry)) return HARM.kept;
  if (entry.data) return HARM.data;
  if (isNamespace(entry.object) || isCrd(entry.object) || entry.object.kind === "Unknown") return HARM.holder;
  return isWorkload({ id: entry.object }) ? HARM.workload : HARM.other;
}

function worstFirst(a: PlanNode, b: PlanNode): number {
  return a.worst - b.worst || b.size - a.size || compareText(idText(a.entry.object), idText(b.entry.object));
}

/** The plan as trees, grouped by cause, worst first. What is acknowledged comes last. */
export function planTreesOf(plan: readonly PlanEntry[]): PlanTree[] {
  const nodes = plan.map((entry): PlanNode => ({ entry, children: [], worst: harmOf(entry), size: 1 }));
  const byChain = groupBy(nodes, ({ entry }) => [...entry.cause, idText(entry.object)].join("\0"));
  const tops: PlanNode[] = [];
  for (const node of nodes) {
    // An owner's objects may be on another cluster than the owner.
    const candidates = byChain.get(node.entry.cause.join("\0"));
    const parent = candidates?.find(({ entry }) => entry.cluster === node.entry.cluster) ?? candidates?.[0];
    (parent?.children ?? tops).push(node);
  }
  const measure = (node: PlanNode): void => {
    for (const child of node.children) {
      measure(child);
      node.worst = Math.min(node.worst, child.worst);
      node.size += child.size;
    }
    node.children.sort(worstFirst);
  };
  tops.forEach(measure);
  const groups = groupBy(tops.sort(worstFirst), ({ entry }) =>
    [entry.cluster, entry.owner, entry.file, entry.line].join("\0"),
  );
  const isSettled = (node: PlanNode): boolean => node.entry.acknowledged && node.children.every(isSettled);
  return [...groups.values()].sort((a, b) => Number(a.every(isSettled)) - Number(b.every(isSettled)));
}
