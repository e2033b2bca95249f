import { annotationOf } from "../kubernetes/manifest.js";

import type { Advice, Build, Manifest, Policy, Rendering, Route, Source } from "../model/index.js";
import { localOrigin } from "../tree/external.js";

import { isHelmHook } from "./hooks.js";
import type { ChartRequest } from "./request.js";

/** A release stays the same whichever chart it installs, so its unknown does too. */
export const CHART_OF_RELEASE = "the chart of the release";

const RESOURCE_POLICY = "helm.sh/resource-policy";

export interface ReleaseSettings extends Pick<Rendering, "target" | "dependsOn"> {
  /** It is neither upgraded nor, when it is deleted, uninstalled. */
  readonly suspended: boolean;
  readonly advice: Omit<Advice, "guard">;
}

/** A Helm release as an owner: its objects are its chart's, and Helm decides what is deleted. */
export function releaseRendering(request: ChartRequest, build: Build, settings: ReleaseSettings): Rendering {
  const { resources, unknowns, failure, dropped, removed, inputs, ksops, secretValues } = build;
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
    target: settings.target,
    defaultNamespace: request.namespace,
    sources: [sourceOf(request, build)],
    policy: releasePolicy(build, settings),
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

function releasePolicy({ resources }: Build, { suspended, advice }: ReleaseSettings): Policy {
  const crds = new Set(resources.flatMap(({ manifest, origin }) => (origin.chart?.inCrds ? [manifest] : [])));
  return {
    prune: "automatic",
    allowEmpty: true,
    suspended,
    cascade: suspended ? "never" : "always",
    preservesResources: false,
    appliesBeforePruning: false,
    appliesAfter: [],
    // What `crds/` holds is no part of the release's manifest (Helm's `pkg/action/install.go`, `installCRDs`).
    adopted: crds.size > 0 ? crds : undefined,
    guard: (live, route) => (isKept(live, route) || crds.has(live) ? "keep" : undefined),
    force: () => undefined,
    advice: { guard: { annotation: RESOURCE_POLICY, value: "keep" }, ...advice },
  };
}

/**
 * An upgrade spares only `keep` (Helm's `pkg/kube/client.go`, `update`), and an uninstall any value
 * (`pkg/action/resource_policy.go`, `filterManifestsToKeep`). Hooks are outside the manifest that both work from.
 */
function isKept(live: Manifest, route: Route): boolean {
  const policy = annotationOf(live, RESOURCE_POLICY);
  return isHelmHook(live) || (route === "prune" ? policy === "keep" : policy !== undefined);
}
