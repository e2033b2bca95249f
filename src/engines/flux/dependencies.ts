import { groupOf, idOf } from "../../kubernetes/manifest.js";
import {
  type Dependency,
  idKey,
  type Lookup,
  type ObjectId,
  type Owner,
  placeOf,
  type Resource,
} from "../../model/index.js";
import { isKustomization, isResourceSet } from "./api.js";
import { dependentSpec, kustomizationSpec, type Reference } from "./spec.js";

export interface FluxDependency extends Dependency {
  /** A `readyExpr` decides when it is met, so the target need not be Ready. */
  readonly custom: boolean;
}

/** The `dependsOn` of a Kustomization, a HelmRelease or a ResourceSet. */
export function fluxDependencies(resource: Resource): FluxDependency[] {
  const own = idOf(resource.manifest);
  return dependentSpec(resource.manifest).dependsOn.flatMap(
    ({ apiVersion, kind, name, namespace, readyExpr }, index) => {
      if (!name) return [];
      const id = isResourceSet(resource.manifest)
        ? { group: groupOf({ apiVersion }), kind, namespace: namespace ?? "", name }
        : { ...own, namespace: namespace || own.namespace, name };
      return { id, place: placeOf(resource, "spec", "dependsOn", index, "name"), custom: readyExpr !== undefined };
    },
  );
}

/** The objects that must be Ready before an owner is: with `wait` all that it applies, else its `healthChecks`. */
export function fluxHealthChecks({ resource, objects, id: own }: Owner): Dependency[] {
  const { wait, healthChecks } = kustomizationSpec(resource.manifest);
  if (wait) {
    const place = placeOf(resource, "spec", "wait");
    return objects.filter(({ key }) => key !== idKey(own)).map(({ id }) => ({ id, place }));
  }
  return healthChecks.map(({ apiVersion, kind, name, namespace }, index) => ({
    id: { group: groupOf({ apiVersion }), kind, namespace: namespace || own.namespace, name },
    place: placeOf(resource, "spec", "healthChecks", index, "name"),
  }));
}

/** `Kind/namespace/name` of the source that a reference from this namespace names. */
export function sourceKey({ kind, name, namespace }: Reference, from: string): string {
  return `${kind}/${namespace || from}/${name}`;
}

/** A dependency is waited for at each revision only if it shares the source object (`checkDependencies`). */
export function appliedFirst(dependencies: readonly FluxDependency[], source: string, lookup: Lookup): ObjectId[] {
  const sharesSource = ({ kind, namespace, name }: ObjectId): boolean => {
    const manifest = lookup.find(kind, namespace, name)?.manifest;
    return (
      !!manifest && isKustomization(manifest) && sourceKey(kustomizationSpec(manifest).sourceRef, namespace) === source
    );
  };
  return dependencies.filter(({ id, custom }) => !custom && sharesSource(id)).map(({ id }) => id);
}
