import { type AppliedObject, type Graph, idKey, type Owner, type Resource } from "../model/index.js";

/** Something whose manifest can be edited. A root is no owner's object, so it stands for itself. */
export type EditSubject = AppliedObject | Owner;

export function isOwner(subject: EditSubject): subject is Owner {
  return "resource" in subject;
}

export function resourceOf(subject: EditSubject): Resource {
  return isOwner(subject) ? subject.resource : subject;
}

/** The same on every revision, and unique in one. */
export function subjectKey(subject: EditSubject): string {
  return isOwner(subject) ? subject.key : `${subject.owner.key}\0${subject.key}`;
}

/** The owner that applies its manifest. Undefined for a root that is applied by hand, or made by a controller. */
export function applierOf(subject: EditSubject): Owner | undefined {
  if (!isOwner(subject)) return subject.owner;
  const applied = subject.home.objects.get(idKey(subject.id));
  return subject.parent ?? applied?.find(({ owner }) => owner === subject)?.owner;
}

/** It is made by a set from a template, so it is set up through that set. */
export function isMadeBySet({ parent, resource }: Owner): boolean {
  return parent !== undefined && resource.origin.template !== undefined && !parent.policy.advice.guard;
}

/** The same subject in another graph, under the same owner. */
export function subjectIn(graph: Graph, subject: EditSubject): EditSubject | undefined {
  if (isOwner(subject)) return graph.owner(subject.key);
  const { owner, key } = subject;
  return graph.clusters
    .get(owner.cluster.name)
    ?.objects.get(key)
    ?.find((other) => other.owner.key === owner.key);
}
