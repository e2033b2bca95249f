import { type Graph, idText, type Owner } from "../../model/index.js";
import { jsonText } from "../escape.js";
import { dataCount, pathsOf, stateOf } from "./facts.js";

export function graphJson(graph: Graph): string {
  const clusters = [...graph.clusters.values()].map(({ name, owners, objects }) => ({
    name,
    owners: owners.length,
    objects: objects.size,
  }));
  return jsonText({ schemaVersion: 1, clusters, owners: graph.owners.map((owner) => ownerJson(graph, owner)) });
}

function ownerJson(graph: Graph, owner: Owner): object {
  const { policy } = owner;
  return {
    owner: owner.name,
    engine: owner.engine,
    cluster: owner.cluster.name,
    home: owner.home.name,
    parent: owner.parent?.name ?? null,
    file: owner.resource.origin.place.file,
    paths: pathsOf(owner),
    dependsOn: owner.dependsOn.map(({ id }) => idText(id)),
    prune: policy.prune,
    suspended: policy.suspended,
    assumed: owner.assumed,
    state: stateOf(owner),
    objects: owner.objects.length,
    data: dataCount(graph, owner),
    unknowns: owner.unknowns.map(({ reason, reference, place }) => ({ reason, reference, file: place.file })),
  };
}
