import { groupOf, kindOf, nameOf } from "../kubernetes/manifest.js";
import type { ConfiguredCluster, ConfiguredRoot, EngineName } from "../model/index.js";
import { joinPath } from "../tree/paths.js";
import { type KeyPath, type Mapping, stringAt } from "../util/index.js";
import type { ConfigFile } from "./schema.js";

type RootEntry = NonNullable<ConfigFile["roots"]>[number];

/** Stops at a field. `problem` completes a sentence that starts with its name. */
type Refuse = (path: KeyPath, problem: string) => never;

const ENGINES: Readonly<Record<string, EngineName>> = {
  "argoproj.io/Application": "argocd",
  "argoproj.io/ApplicationSet": "argocd",
  "kustomize.toolkit.fluxcd.io/Kustomization": "flux",
};

const ENGINE_KEYS = { namespace: "argocd", valueFiles: "argocd", values: "argocd", environments: "helmfile" } as const;

export function configuredRoots({ roots }: ConfigFile, file: string, refuse: Refuse): ConfiguredRoot[] {
  const all = (roots ?? []).map((entry, index): ConfiguredRoot => {
    const refuseHere: Refuse = (path, problem) => refuse(["roots", index, ...path], problem);
    const root = entry.manifest ? wholeRoot(entry, refuseHere) : shortRoot(entry, refuseHere);
    const { cluster, prune, variables } = entry;
    const place = { file, path: ["roots", index] };
    return { ...root, cluster: cluster ?? undefined, prune: prune ?? true, variables: variables ?? {}, place };
  });
  const repeated = firstRepeat(all.map(({ name, cluster = name }) => `${cluster}\0${name}`));
  if (repeated >= 0) refuse(["roots", repeated, "name"], "is the name of an earlier root");
  return all;
}

type RootFields = Omit<ConfiguredRoot, "cluster" | "prune" | "variables" | "place">;

function shortRoot(entry: RootEntry, refuse: Refuse): RootFields {
  const name = entry.name ?? refuse(["name"], "is missing");
  const engine = entry.engine ?? refuse(["engine"], "is missing: use one of flux, argocd or helmfile");
  const path = joinPath(entry.path ?? refuse(["path"], "is missing"));
  for (const [key, needed] of Object.entries(ENGINE_KEYS)) {
    if (entry[key as keyof RootEntry] && engine !== needed) refuse([key], `is only for engine: ${needed}`);
  }
  return {
    name,
    engine,
    path,
    namespace: entry.namespace ?? undefined,
    valueFiles: entry.valueFiles ?? undefined,
    values: (entry.values ?? undefined) as Mapping | undefined,
    environments: entry.environments ?? undefined,
  };
}

function wholeRoot(entry: RootEntry, refuse: Refuse): RootFields {
  const manifest = entry.manifest as Mapping;
  const extra = Object.keys(entry).find((key) => key !== "manifest" && key !== "cluster");
  if (extra) refuse([extra], "cannot stand beside manifest, which says it all");
  const engine =
    ENGINES[`${groupOf(manifest)}/${kindOf(manifest)}`] ??
    refuse(["manifest"], "must be an Application, an ApplicationSet or a Flux Kustomization, with its apiVersion");
  const name = nameOf(manifest) || refuse(["manifest", "metadata", "name"], "is missing");
  return { name, engine, path: joinPath(".", stringAt(manifest, "spec", "path") ?? ""), manifest };
}

export function configuredClusters({ clusters }: ConfigFile, refuse: Refuse): ConfiguredCluster[] {
  const repeated = firstRepeat((clusters ?? []).map(({ name }) => name));
  if (repeated >= 0) refuse(["clusters", repeated, "name"], "is the name of an earlier cluster");
  return (clusters ?? []).map(({ name, labels, annotations, server, managedBy, kubernetes, apis, variables }) => ({
    name,
    registration:
      labels || annotations || server || managedBy
        ? {
            labels: labels ?? {},
            annotations: annotations ?? {},
            server: server ?? undefined,
            managedBy: managedBy ?? undefined,
          }
        : undefined,
    kubernetes: kubernetes ?? undefined,
    apis: apis ?? [],
    variables: variables ?? {},
  }));
}

function firstRepeat(keys: readonly string[]): number {
  return keys.findIndex((key, index) => keys.indexOf(key) < index);
}
