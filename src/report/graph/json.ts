import { idText, type SourceDecision } from "../../model/index.js";
import { jsonText } from "../escape.js";
import type { GraphOutline, OwnerOutline } from "./outline.js";

export function graphJson({ clusters, owners, sources }: GraphOutline): string {
  return jsonText({ schemaVersion: 1, clusters, owners: owners.map(ownerJson), sources: sources.map(sourceJson) });
}

function sourceJson({ url, directory, reason }: SourceDecision): object {
  return { url, directory: directory ?? null, reason };
}

function ownerJson(owner: OwnerOutline): object {
  const { engine, cluster, home, file, paths, prune, suspended, assumed, state, objects, data, unknowns } = owner;
  const names = { owner: idText(owner.id), parent: owner.parent ? idText(owner.parent.id) : null };
  const dependsOn = owner.dependsOn.map(idText);
  return {
    ...names,
    engine,
    cluster,
    home,
    file,
    paths,
    dependsOn,
    prune,
    suspended,
    assumed,
    state,
    objects,
    data,
    unknowns,
  };
}
