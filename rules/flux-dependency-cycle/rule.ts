import {
  type AppliedObject,
  defineRule,
  fluxDependencies,
  fluxHealthChecks,
  groupBy,
  idKey,
  idText,
  type ObjectId,
  type Owner,
  type Place,
  type Report,
} from "../../src/api/index.js";
import { cyclesThrough, type Edge } from "./cycles.js";

/** `subject` cannot be Ready before `target` is. */
interface Wait extends Edge {
  readonly subject: Owner | AppliedObject;
  readonly target: ObjectId;
  readonly place: Place;
  readonly through: "dependsOn" | "health";
}

const MOST_NAMED = 6;

export default defineRule({
  id: "flux-dependency-cycle",
  severity: "error",
  summary: "Kustomizations or HelmReleases wait for each other, so that none is ever applied.",
  *check({ graph }) {
    const owners = graph.owners.filter(({ details }) => details.engine === "flux");
    const living = groupBy(owners, (owner) => owner.home);
    for (const cluster of graph.clusters.values()) {
      const residents = living.get(cluster) ?? [];
      const releases = cluster.ofKind("HelmRelease").filter(({ release }) => release);
      const dependencies = [...residents, ...releases].flatMap((subject) =>
        fluxDependencies("resource" in subject ? subject.resource : subject)
          .filter(({ custom }) => !custom)
          .map(({ id, place }) => wait(subject, id, place, "dependsOn")),
      );
      if (dependencies.length === 0) continue;
      const checks = residents
        .filter((owner) => owner.cluster === cluster)
        .flatMap((owner) => fluxHealthChecks(owner).map(({ id, place }) => wait(owner, id, place, "health")));
      yield* cyclesThrough(dependencies, [...dependencies, ...checks]).map(report);
    }
  },
});

function wait(subject: Wait["subject"], target: ObjectId, place: Place, through: Wait["through"]): Wait {
  return { from: idKey(subject.id), to: idKey(target), subject, target, place, through };
}

function report(cycle: readonly [Wait, ...Wait[]]): Report {
  const [first, ...rest] = cycle;
  const verb = ({ through }: Wait): string => (through === "dependsOn" ? "depends on" : "waits for the health of");
  const named = cycle.length > MOST_NAMED ? cycle.slice(0, MOST_NAMED - 1) : cycle;
  const steps = named.map((step) => `${verb(step)} ${step.target.name}`).join(", which ");
  const check = cycle.find(({ through }) => through === "health");
  return {
    message:
      rest.length === 0
        ? `${idText(first.subject.id)} depends on itself, so Flux never applies it.`
        : `${idText(first.subject.id)} ${steps}${named === cycle ? "" : ", and so on back to it"}. Each waits for the next, so Flux never applies ${first.subject.id.name}.`,
    remedy: check
      ? `Remove this entry, or stop ${check.subject.id.name} from waiting for ${check.target.name}: list under healthChecks only what does not depend on it.`
      : "Remove one of these entries. If two need part of each other, move that part to a third that both depend on.",
    at: first.place,
    label: `${verb(first)} ${first.target.name}`,
    related: rest
      .slice(0, MOST_NAMED)
      .map((step) => ({ at: step.place, label: `${step.subject.id.name} ${verb(step)} ${step.target.name}` })),
    subjects: cycle.map(({ subject }) => subject),
  };
}
