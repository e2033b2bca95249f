import { buildChart, releaseRendering } from "../../helm/index.js";
import { isKind, nameOf, namespaceOf } from "../../kubernetes/manifest.js";
import {
  type ConfiguredRoot,
  configuredCluster,
  EMPTY_BUILD,
  type Engine,
  type Manifest,
  type Place,
  type Policy,
  type Release,
  type RenderContext,
  type Rendering,
  type Resource,
  type Root,
  type Settings,
} from "../../model/index.js";
import { maskCredentials } from "../../secrets/index.js";
import { stringAt } from "../../util/index.js";
import type { HelmfileDetails } from "./details.js";
import { type Entrypoint, entriesOf } from "./entries.js";
import { uncheckedUninstalls } from "./installed.js";
import type { DeclaredRelease } from "./release.js";
import { DEFAULT_ENVIRONMENT, type HelmfileRun } from "./run.js";

export { findPins } from "./pins.js";

/** Helmfile has no objects on the cluster, so its owners and releases are given kinds of our own. */
const GROUP = "helmfile";
const API_VERSION = `${GROUP}/v1`;

/** Where Helm installs a release that names no namespace, unless the kube context names one. */
const DEFAULT_NAMESPACE = "default";

/** Helmfile keeps no inventory: it uninstalls what says `installed: false`, and forgets what leaves the file. */
const POLICY: Policy = {
  prune: "never",
  allowEmpty: true,
  suspended: false,
  cascade: "never",
  preservesResources: false,
  appliesBeforePruning: false,
  appliesAfter: [],
  guard: () => undefined,
  force: () => undefined,
  advice: { synced: "helmfile apply has run for %s" },
};

/** The entry behind each Release. One that leaves the file stays installed as its own revision had it. */
const declarations = new WeakMap<Manifest, DeclaredRelease>();

/** A root is one helmfile in one environment, as far as its releases go to one kube context. They are its children. */
export const helmfile: Engine = {
  name: "helmfile",
  unchecked: uncheckedUninstalls,
  roots: (tree, settings) => entriesOf(tree, settings).flatMap(rootsOf),
  owns: (manifest) => declarations.has(manifest),
  render: (owner, context) => {
    const release = declarations.get(owner.manifest);
    return release ? renderRelease(release, context) : render(owner, context);
  },
  release: releaseOf,
};

function rootsOf(entry: Entrypoint): Root[] {
  if (entry.runs.length === 0) return [rootOf(entry, DEFAULT_ENVIRONMENT, "")];
  return entry.runs.flatMap(({ environment, releases }) => {
    const contexts = new Set(releases.length > 0 ? releases.map((release) => release.kubeContext) : [""]);
    return [...contexts].map((kubeContext) => rootOf(entry, environment, kubeContext, stateFileOf(entry)));
  });
}

function stateFileOf({ runs, path }: Entrypoint): string {
  return runs[0]?.declared.keys().next().value ?? path;
}

function rootOf(entry: Entrypoint, environment: string, kubeContext: string, file = entry.path): Root {
  const { name, cluster, configured, assumed } = entry;
  const namespace = environment === DEFAULT_ENVIRONMENT ? "" : environment;
  const manifest = { apiVersion: API_VERSION, kind: "Helmfile", metadata: { name, namespace }, spec: { kubeContext } };
  return {
    kind: configured ? "config" : "helmfile",
    resource: { manifest, origin: { place: configured?.place ?? { file, line: 1 } }, assumed },
    cluster: kubeContext || (namespace ? `${cluster}:${namespace}` : cluster),
  };
}

/** The owner may be one of the base, whose file or environment the head has lost: it then renders nothing. */
function render({ manifest, origin }: Resource, { tree, settings }: RenderContext): Rendering<HelmfileDetails> {
  const environment = namespaceOf(manifest) || DEFAULT_ENVIRONMENT;
  const entries = entriesOf(tree, settings).filter(
    ({ name, configured }) => name === nameOf(manifest) && isRootAt(configured, origin.place, settings),
  );
  const runs = entries.flatMap((entry) => entry.runs);
  const run = runs.find((candidate) => candidate.environment === environment);
  // A file that no longer parses has lost its environments too.
  const diagnostics = (run ?? runs.find(hidesEnvironments))?.diagnostics;
  const kubeContext = stringAt(manifest, "spec", "kubeContext");
  const releases = run?.releases.filter((release) => release.kubeContext === kubeContext) ?? [];
  const applied = diagnostics?.failure ? [] : releases;
  const state = runs.length === 0 ? "missing" : diagnostics?.failure ? "failed" : "rendered";
  return {
    ...EMPTY_BUILD,
    resources: applied.filter((release) => release.installed).map(resourceOf),
    uninstalls: applied
      .filter((release) => !release.installed)
      .map((release) => ({ resource: resourceOf(release), place: release.installedAt })),
    unknowns: [...(diagnostics?.unknowns.values() ?? [])],
    failure: diagnostics?.failure,
    inputs: [...(diagnostics?.inputs ?? [])].map((file) => ({ file, role: "other" })),
    defaultNamespace: DEFAULT_NAMESPACE,
    sources: entries.map(({ path }) => ({ path, place: origin.place, state })),
    policy: POLICY,
    dependsOn: [],
    decrypts: true,
    details: {
      engine: "helmfile",
      environment,
      releases,
      files: run?.diagnostics.files ?? [],
    },
  };
}

/** Roots of the config may share a name across clusters. */
function isRootAt(configured: ConfiguredRoot | undefined, place: Place, { roots }: Settings): boolean {
  return !roots.some((root) => root.place === place) || configured?.place === place;
}

function renderRelease(release: DeclaredRelease, context: RenderContext): Rendering {
  const asked = release.request(context);
  const options = { ...asked.options, cluster: configuredCluster(context.settings, context.cluster) };
  const request = { ...asked, options, namespace: release.namespace || DEFAULT_NAMESPACE };
  const advice = { synced: "helmfile apply has upgraded %s" };
  return releaseRendering(request, buildChart(request, context.settings, context), {
    dependsOn: [],
    suspended: false,
    // Only a StatefulSet is refused with the words that helmfile looks for (`pkg/state/state.go`, `performSyncOrReinstallOfRelease`).
    reinstallsIfRefused: (manifest) => release.reinstallsIfForbidden && isKind(manifest, "apps", "StatefulSet"),
    advice,
  });
}

function hidesEnvironments({ diagnostics, declared }: HelmfileRun): boolean {
  return (
    (diagnostics.failure !== undefined || diagnostics.unknowns.size > 0) && [...declared.values()].flat().length === 0
  );
}

/** Inline values are left out, since they may be secret. */
function resourceOf(release: DeclaredRelease): Resource {
  const { name, namespace, chart, version, needs, place, assumed } = release;
  const metadata = { name, namespace: namespace || DEFAULT_NAMESPACE };
  const spec = { chart: maskCredentials(chart), ...(version && { version }), ...(needs.length > 0 && { needs }) };
  const manifest = { apiVersion: API_VERSION, kind: "Release", metadata, spec };
  declarations.set(manifest, release);
  return { manifest, origin: { place }, assumed };
}

function releaseOf({ manifest }: Resource): Release | undefined {
  if (!isKind(manifest, GROUP, "Release")) return undefined;
  const namespace = { value: namespaceOf(manifest), path: ["metadata", "namespace"] };
  const chart = stringAt(manifest, "spec", "chart") ?? "";
  return {
    name: { value: nameOf(manifest), path: ["metadata", "name"] },
    targetNamespace: namespace,
    storageNamespace: namespace,
    chart: { value: chart.replace(/.*\//s, ""), path: ["spec", "chart"], inferred: true },
    upgradesAcrossCharts: true,
    uninstalls: true,
  };
}
