import {
  ancestorsOf,
  baseName,
  defineRule,
  type Failure,
  fluxVersion,
  type Graph,
  groupBy,
  joinPath,
  listed,
  type Owner,
  type Plan,
  parentOf,
  placeKey,
} from "../../src/api/index.js";
import { unparsedRoots } from "./unparsed-roots.js";

export default defineRule({
  id: "build-failure",
  severity: "error",
  summary: "A build that is deployed fails, so its owner applies nothing.",
  *check({ graph, plan }) {
    const failed = graph.owners.flatMap((owner) =>
      owner.failure && !isReportedElsewhere(owner, owner.failure) ? [{ owner, failure: owner.failure }] : [],
    );
    for (const group of groupBy(failed, ({ failure }) =>
      failure.template ? placeKey(failure.template) + failure.message : placeKey(failure.place),
    ).values()) {
      const { failure } = group[0];
      const owners = group.map(({ owner }) => owner);
      const subject = `The build of ${listed(owners.map(({ name }) => name))}`;
      const stillWorks = owners.every((owner) => hasOlderKustomize(graph, owner));
      yield {
        severity: stillWorks || failure.assumed ? "warning" : undefined,
        message: `${subject} ${outcomeOf(failure, stillWorks)}`,
        remedy: `${failure.remedy ?? "Mend the build."} Read the plan of that change: what left git meanwhile is pruned then.`,
        at: failure.place,
        label: "the build stops here",
        group: failure.message,
        related: failure.template
          ? [{ at: failure.template, label: "Helm stops here" }]
          : failure.other && [{ at: failure.other, label: "together with this" }],
        subjects: owners,
        // The owner alone would make it the base's finding.
        key: plan && owners.some((owner) => failsAnew(plan, owner)) ? "anew" : undefined,
      };
    }
    yield* unparsedRoots(graph, plan?.base);
  },
});

function outcomeOf({ message, assumed }: Failure, stillWorks: boolean): string {
  if (stillWorks)
    return `will fail under a later Flux: ${message}. Until it is mended, what it applies is not checked.`;
  const fails = assumed ? "fails, unless its plugin makes up for it" : "fails";
  return `${fails}: ${message}. Until it is mended, no change to it reaches the cluster.`;
}

/**
 * It was broken already, but now stops at another fault, in a file that the change touches. One in other files was
 * there before, behind the fault that is mended.
 */
function failsAnew({ base, changedFiles }: Plan, { key, failure }: Owner): boolean {
  const old = base.owner(key)?.failure;
  if (!old || !failure || gistOf(old) === gistOf(failure)) return false;
  const { place, other, message } = failure;
  const named = new Set(message.split(/[\s,:]+/).map((word) => joinPath(parentOf(place.file), word)));
  const isInvolved = (file: string): boolean =>
    file === place.file ||
    file === other?.file ||
    [file, ...ancestorsOf(file).slice(0, -1)].some((path) => named.has(path));
  return changedFiles.some(isInvolved);
}

/** What stays the same when the fault moves to another directory or line. */
function gistOf({ message, place }: Failure): string {
  return `${baseName(place.file)} ${message.replaceAll(/(?<!\S)\S*\//g, "")}`;
}

/** Content that is dropped fails the build in turn if the same file patches it, or if it is the file that is missed. */
function isReportedElsewhere({ dropped }: Owner, { cause, message, place }: Failure): boolean {
  return (
    cause !== undefined || dropped.some((item) => item.place.file === place.file || message.includes(item.place.file))
  );
}

/** Flux had Kustomize 4 until 2.0, and got 5.4 in 2.3. */
function hasOlderKustomize(graph: Graph, { engine, failure, home }: Owner): boolean {
  const flux = engine === "flux" ? fluxVersion(graph, home) : undefined;
  if (!flux || !(failure?.sinceKustomize5 || failure?.sinceKustomize54)) return false;
  return flux.major === 0 || (failure.sinceKustomize54 === true && flux.major === 2 && flux.minor < 3);
}
