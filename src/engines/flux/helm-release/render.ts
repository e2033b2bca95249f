import {
  buildChart,
  CHART_OF_RELEASE,
  type ChartRequest,
  parametersOf,
  releaseRendering,
} from "../../../helm/index.js";
import { namespaceOf } from "../../../kubernetes/manifest.js";
import {
  configuredCluster,
  type Place,
  placeOf,
  type RenderContext,
  type Rendering,
  type Resource,
} from "../../../model/index.js";
import { type KeyPath, valueAt } from "../../../util/index.js";
import { fluxDependencies } from "../dependencies.js";
import { targetOf } from "../kustomization.js";
import { HELM_RELEASE_ADVICE } from "../policy.js";
import { type HelmReleaseSpec, helmReleaseSpec } from "../spec.js";
import { chartOf, type ServedChart } from "./chart.js";
import { releaseName } from "./identity.js";
import { postRender } from "./post-render.js";
import { valuesOf } from "./values.js";

/** What helm-controller installs for a HelmRelease. */
export function renderHelmRelease(owner: Resource, context: RenderContext): Rendering {
  const spec = helmReleaseSpec(owner.manifest);
  const chart = chartOf(owner, context);
  const request = requestOf(owner, chart, context);
  const target = targetOf(spec, namespaceOf(owner.manifest), context.cluster);
  const build = buildChart(request, context.settings, target ? undefined : context);
  return releaseRendering(request, postRender(build, owner, context.tree), {
    target,
    dependsOn: fluxDependencies(owner),
    suspended: spec.suspend,
    // helm-controller, `buildRESTClientGetter`: the uninstall gets the client of the new spec.
    uninstallsInNewNamespace: true,
    waitsForChartVersion: chart.waitsForVersion,
    versionedSpec: chart.versionedSpec,
    reinstallsIfRefused: () => uninstallsAfterFailure(spec),
    advice: HELM_RELEASE_ADVICE,
  });
}

/** helm-controller's `internal/reconcile/atomic_release.go`, `actionForState`. */
function uninstallsAfterFailure({ upgrade: { strategy, remediation } }: HelmReleaseSpec): boolean {
  const remediates = Boolean(remediation.retries) || remediation.remediateLastFailure === true;
  return strategy.name !== "RetryOnFailure" && remediation.strategy === "uninstall" && remediates;
}

function requestOf(owner: Resource, chart: ServedChart, context: RenderContext): ChartRequest {
  const { manifest } = owner;
  const spec = helmReleaseSpec(manifest);
  const { values, unresolvedVariables } = valuesOf(owner, context);
  const name = releaseName(manifest, spec);
  const namespace = spec.targetNamespace || namespaceOf(manifest);
  const at =
    (...path: KeyPath) =>
    (): Place =>
      placeOf(owner, ...path);
  return {
    reference: chart.reference,
    identity: CHART_OF_RELEASE,
    place: chart.place,
    location: chart.location,
    artifact: chart.artifact,
    releaseName: name.value,
    namespace,
    values,
    unresolvedVariables,
    inputs: chart.inputs,
    parameters: {
      ...chart.parameters,
      ...parametersOf({
        releaseName: [name.value, at(...name.path)],
        namespace: [namespace, at("spec", "targetNamespace")],
        postRenderers: [spec.postRenderers, at("spec", "postRenderers")],
        commonMetadata: [valueAt(manifest, "spec", "commonMetadata"), at("spec", "commonMetadata")],
      }),
    },
    options: {
      hasCluster: true,
      cluster: configuredCluster(
        context.settings,
        targetOf(spec, namespaceOf(manifest), context.cluster) ?? context.cluster,
      ),
      includeCrds: spec.install.crds ? spec.install.crds !== "Skip" : !spec.install.skipCRDs,
      skipSchema: spec.install.disableSchemaValidation || spec.upgrade.disableSchemaValidation,
      defaultsFiles: chart.defaultsFiles,
    },
    obstacle: spec.upgrade.preserveValues
      ? "Under upgrade.preserveValues, its values depend on earlier upgrades."
      : chart.obstacle,
  };
}
