import { holdsData } from "../kubernetes/data.js";
import { annotationOf, isKind } from "../kubernetes/manifest.js";
import type { Advice, Build, Force, Manifest, Policy, Rendering, Resource, Route, Source } from "../model/index.js";
import { localOrigin } from "../tree/external.js";
import { HOOK, isHelmHook, isRecreatedByUpgrade, isTransientHook } from "./hooks.js";
import type { ChartRequest } from "./request.js";

/** A release stays the same whichever chart it installs, so its unknown does too. */
export const CHART_OF_RELEASE = "the chart of the release";

const RESOURCE_POLICY = "helm.sh/resource-policy";

export interface ReleaseSettings
  extends Pick<Rendering, "target" | "dependsOn">,
    Pick<Policy, "waitsForChartVersion" | "versionedSpec" | "uninstallsInNewNamespace"> {
  /** It is neither upgraded nor, when it is deleted, uninstalled. */
  readonly suspended: boolean;
  readonly advice: Omit<Advice, "guard">;
  /** Whether its controller uninstalls it when the update of this object is refused. */
  reinstallsIfRefused?(manifest: Manifest): boolean;
}

/** A Helm release as an owner: its objects are its chart's, and Helm decides what is deleted. */
export function releaseRendering(request: ChartRequest, build: Build, settings: ReleaseSettings): Rendering {
  const { resources, unknowns, failure, dropped, removed, inputs, ksops, secretValues, charts } = build;
  // Spelt out, because spreading a build is slow for thousands of releases.
  return {
    resources,
    unknowns,
    failure,
    dropped,
    removed,
    inputs,
    ksops,
    secretValues,
    charts,
    target: settings.target,
    defaultNamespace: request.namespace,
    sources: [sourceOf(request, build)],
    policy: releasePolicy(settings),
    dependsOn: settings.dependsOn,
    // Whatever its values were encrypted with is undone before Helm gets them.
    decrypts: true,
    details: { engine: "helm" },
  };
}

/** A chart that renders nothing is a common way to switch it off, so it never counts as `empty`. */
function sourceOf({ reference, place, location }: ChartRequest, { failure, resources, unknowns }: Build): Source {
  const state = failure ? "failed" : resources.length === 0 && unknowns.length > 0 ? "unknown" : "rendered";
  return {
    path: reference,
    place,
    directory: location && !location.isFetched ? localOrigin(location.tree, location.path) : undefined,
    state,
  };
}

function releasePolicy(settings: ReleaseSettings): Policy {
  const { suspended, advice, waitsForChartVersion, versionedSpec, uninstallsInNewNamespace, reinstallsIfRefused } =
    settings;
  return {
    prune: "automatic",
    allowEmpty: true,
    suspended,
    cascade: suspended ? "never" : "always",
    preservesResources: false,
    appliesBeforePruning: false,
    appliesAfter: [],
    // Helm deletes by its stored manifest, and does not ask whose the live object is (`pkg/kube/client.go`, `update`).
    ignoresTakeover: true,
    waitsForChartVersion,
    versionedSpec,
    uninstallsInNewNamespace,
    untracked,
    isTransient: isTransientHook,
    // An upgrade deletes only after every create and update has succeeded (`pkg/kube/client.go`, `update`).
    afterRefusal: (manifest) => (reinstallsIfRefused?.(manifest) ? "reinstall" : "stop"),
    guard: (live, route) => (isKept(live, route) ? "keep" : undefined),
    force: forceOf,
    advice: { guard: { annotation: RESOURCE_POLICY, value: "keep" }, ...advice },
  };
}

/** Neither is part of the release's manifest (Helm's `pkg/action/install.go`, `installCRDs` and `performInstall`). */
function untracked({ manifest, origin }: Resource): string | undefined {
  if (origin.chart?.inCrds) return "a file under crds/";
  return isHelmHook(manifest) ? "a hook" : undefined;
}

/**
 * An upgrade spares only `keep` (Helm's `pkg/kube/client.go`, `update`), and an uninstall any value
 * (`pkg/action/resource_policy.go`, `filterManifestsToKeep`).
 */
function isKept(live: Manifest, route: Route): boolean {
  const policy = annotationOf(live, RESOURCE_POLICY);
  return route === "prune" ? policy === "keep" : policy !== undefined;
}

/** Most hooks are made to be run anew, so only one that holds something counts as replaced. */
function forceOf(manifest: Manifest): Force | undefined {
  if (!isRecreatedByUpgrade(manifest)) return undefined;
  if (!isKind(manifest, "", "Namespace") && !holdsData(manifest, [], () => [])) return undefined;
  const setting = `${HOOK}: ${annotationOf(manifest, HOOK)}`;
  return { when: "every-sync", setting, on: "object", path: ["metadata", "annotations", HOOK] };
}
