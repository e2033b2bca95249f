import { diffOf } from "../diff/index.js";
import { failedBuilds, unseenContents } from "../diff/unchecked.js";
import type { DiffResult } from "../model/index.js";
import { redactFields, redactorOf } from "../secrets/redact.js";
import { RunError } from "../util/index.js";
import { type Analysis, buildRevisions, type Registry } from "./analyse.js";
import { coverageOf } from "./coverage.js";
import { clusterNamed, planOn } from "./one-cluster.js";
import { ownerMatcher } from "./patterns.js";
import { uncheckedEntries } from "./plan-entries.js";

export interface DiffRequest extends Pick<Analysis, "head" | "comparison" | "settings" | "cluster" | "notes"> {
  /** A pattern of the only owners to show. */
  readonly owner?: string;
  readonly unfold?: boolean;
}

/** The difference between two renders, with what could not be seen of it. It runs no rule. */
export function renderedDiff(registry: Registry, request: DiffRequest): DiffResult {
  const { plan, graph, bases } = buildRevisions(registry, request);
  if (!plan) throw new RunError("There is no base to compare with: name one with --base.");
  const graphs = [graph, plan.base, ...bases];
  const cluster = request.cluster === undefined ? undefined : clusterNamed(request.cluster, graphs);
  const hasOwner = request.owner === undefined ? undefined : ownerMatcher(request.owner, graphs);
  const whole = { ...plan, unchecked: [...failedBuilds(plan), ...plan.unchecked, ...unseenContents(plan)] };
  const unchecked = (cluster === undefined ? whole : planOn(whole, cluster)).unchecked.filter(
    ({ owner }) => !owner || (hasOwner?.(owner) ?? true),
  );
  const result: DiffResult = {
    ...diffOf(plan, { cluster, hasOwner, unfold: request.unfold }),
    unchecked: uncheckedEntries({ ...plan, unchecked }),
    coverage: coverageOf(graph),
    notes: request.notes ?? [],
  };
  return redactFields(result, redactorOf(graphs));
}
