import type { Graph, Owner, Plan, Subject } from "../model/index.js";
import { baseName } from "../tree/paths.js";
import { listed, RunError } from "../util/index.js";
import { type MergedReport, mergeReports } from "./collect.js";

/** The cluster that `--cluster` means: by its name or, if only one fits, by the last part of that. */
export function clusterNamed(wanted: string, graphs: readonly Graph[]): string {
  const names = [...new Set(graphs.flatMap(({ clusters }) => [...clusters.keys()]))].sort();
  const [match, second] = names.includes(wanted) ? [wanted] : names.filter((name) => baseName(name) === wanted);
  if (match !== undefined && second === undefined) return match;
  const known = names.length > 0 ? `The repository has ${listed(names, 20)}.` : "The repository has none.";
  throw new RunError(`--cluster ${wanted} names ${second ? "more than one" : "no"} cluster. ${known}`);
}

function concerns({ home, cluster }: Owner, name: string): boolean {
  return home.name === name || cluster.name === name;
}

/** The owners that live on a cluster or deploy to it, and those above them. */
export function graphOn(graph: Graph, name: string): Graph {
  const kept = new Set(graph.owners.filter((owner) => concerns(owner, name)));
  for (const { parent } of kept) if (parent) kept.add(parent);
  const names = new Set([...kept].flatMap(({ home, cluster }) => [home.name, cluster.name]));
  return {
    ...graph,
    roots: graph.roots.filter((root) => kept.has(root)),
    owners: graph.owners.filter((owner) => kept.has(owner)),
    objects: graph.objects.filter(({ owner }) => kept.has(owner)),
    clusters: new Map([...graph.clusters].filter(([other]) => names.has(other))),
  };
}

/** What is unchecked on no known cluster may be on this one. */
export function planOn(plan: Plan, name: string): Plan {
  return {
    ...plan,
    changes: plan.changes.filter(({ cluster }) => cluster === name),
    updates: plan.updates.filter(({ after }) => after.owner.cluster.name === name),
    unchecked: plan.unchecked.filter(({ owner }) => !owner || concerns(owner, name)),
    unreleased: plan.unreleased.filter(({ owner }) => concerns(owner, name)),
    stranded: plan.stranded.filter(({ root }) => concerns(root, name)),
  };
}

/** A finding about a file belongs to no cluster, and stays. */
export function reportsOn(reports: readonly MergedReport[], name: string): MergedReport[] {
  const isHere = (subject: Exclude<Subject, string>): boolean =>
    "owner" in subject ? subject.owner.cluster.name === name : concerns(subject, name);
  return reports.flatMap(({ parts }) => {
    const [first, ...rest] = parts.flatMap((part) => {
      const placed = part.report.subjects.filter((subject) => typeof subject !== "string");
      const subjects = placed.filter(isHere);
      if (placed.length === 0) return [part];
      return subjects.length > 0 ? [{ ...part, report: { ...part.report, subjects } }] : [];
    });
    return first ? mergeReports([first, ...rest]) : [];
  });
}
