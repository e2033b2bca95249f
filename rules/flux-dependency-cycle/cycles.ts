import { groupBy } from "../../src/api/index.js";

export interface Edge {
  readonly from: string;
  readonly to: string;
}

/** The shortest cycle through each of `starts` that no earlier cycle touches. */
export function cyclesThrough<T extends Edge>(starts: readonly T[], edges: readonly T[]): [T, ...T[]][] {
  const leaving = groupBy(withoutDeadEnds(edges), (edge) => edge.from);
  const covered = new Set<string>();
  const cycles: [T, ...T[]][] = [];
  for (const start of starts) {
    const back = covered.has(start.from) ? undefined : shortestPath(start.to, start.from, leaving);
    if (!back) continue;
    cycles.push([start, ...back]);
    for (const edge of [start, ...back]) covered.add(edge.from);
  }
  return cycles;
}

/** Peels off what leads to no cycle, which in a sound repository is everything. */
function withoutDeadEnds<T extends Edge>(edges: readonly T[]): T[] {
  const arriving = groupBy(edges, (edge) => edge.to);
  const exits = new Map([...groupBy(edges, (edge) => edge.from)].map(([node, leaving]) => [node, leaving.length]));
  const dead = new Set([...arriving.keys()].filter((node) => !exits.has(node)));
  for (const node of dead) {
    for (const { from } of arriving.get(node) ?? []) {
      exits.set(from, (exits.get(from) ?? 0) - 1);
      if (exits.get(from) === 0) dead.add(from);
    }
  }
  return edges.filter((edge) => !dead.has(edge.to));
}

function shortestPath<T extends Edge>(
  from: string,
  to: string,
  leaving: ReadonlyMap<string, readonly T[]>,
): T[] | undefined {
  const reachedBy = new Map<string, T | undefined>([[from, undefined]]);
  for (const node of reachedBy.keys()) {
    if (node === to) break;
    for (const edge of leaving.get(node) ?? []) if (!reachedBy.has(edge.to)) reachedBy.set(edge.to, edge);
  }
  if (!reachedBy.has(to)) return undefined;
  const path: T[] = [];
  for (let edge = reachedBy.get(to); edge; edge = reachedBy.get(edge.from)) path.push(edge);
  return path.reverse();
}
