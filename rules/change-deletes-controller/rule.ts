import {
  type AppliedObject,
  awaitsAdoption,
  type Change,
  defineRule,
  labelOf,
  type Owner,
  type Plan,
  stringAt,
} from "../../src/api/index.js";
import { rootCauseOf } from "../common/causes.js";
import { byNumber, explanationOf, namesOf, predictionOf } from "../common/phrases.js";
import { type CauseMatch, reportCauses } from "../common/report.js";
import { MIGRATE_HINT } from "../common/steps.js";

const CHARTS = ["flux-operator", "flux-instance", "flux2", "argo-cd"];
const KINDS = ["fluxcd.controlplane.io/FluxInstance", "argoproj.io/ArgoCD"];
const WORKLOADS =
  /^(?:kustomize-controller|source-controller|flux-operator|.*argocd-(?:application-controller|repo-server))$/;

function isController({ id, manifest, release }: AppliedObject): boolean {
  if (release) return release.uninstalls && CHARTS.includes(release.chart?.value ?? "");
  if (KINDS.includes(`${id.group}/${id.kind}`)) return true;
  if (id.group !== "apps") return false;
  // Other products have a source-controller too.
  return (
    WORKLOADS.test(id.name) &&
    (/argocd|flux/.test(id.name + id.namespace) || labelOf(manifest, "app.kubernetes.io/part-of") === "flux")
  );
}

function isRootSource({ id, manifest, owner }: AppliedObject): boolean {
  const reference = owner.top.resource.manifest;
  return (
    id.kind === stringAt(reference, "spec", "sourceRef", "kind") &&
    id.name === stringAt(reference, "spec", "sourceRef", "name") &&
    stringAt(manifest, "spec", "url") === owner.top.source?.url &&
    id.namespace === stringAt(reference, "metadata", "namespace")
  );
}

/** A root that takes nothing along, and that another owner now declares, just comes back under that one. */
function isHandedOver({ base, head }: Plan, root: Owner): boolean {
  const isAdopted = ({ name, key, parent, sources }: Owner): boolean =>
    name === root.name &&
    sources[0]?.directory === root.sources[0]?.directory &&
    parent !== undefined &&
    !base.owner(key)?.parent;
  return root.policy.cascade === "never" && head.owners.some(isAdopted);
}

/** Its owner applies the same controller as another kind of workload, as some upgrades do. */
function changesKind({ head }: Plan, { id, owner }: AppliedObject): boolean {
  const isSuccessor = (other: AppliedObject): boolean =>
    other.id.group === "apps" &&
    other.id.kind !== id.kind &&
    other.id.name === id.name &&
    other.id.namespace === id.namespace;
  return id.group === "apps" && (head.owner(owner.key)?.objects.some(isSuccessor) ?? false);
}

function losesControl(plan: Plan, { action, route, before }: Change): boolean {
  if (action !== "delete" || !before) return false;
  if (route === "component") return true;
  const owner = plan.base.ownerFor(before);
  return (
    (isController(before) && !changesKind(plan, before)) ||
    isRootSource(before) ||
    (owner?.root !== undefined && !isHandedOver(plan, owner))
  );
}

const MIGRATION_STEPS = [
  "Let the Flux Operator take over before bootstrap's files go:",
  "1. In a merge of its own, install the operator and have the root apply the FluxInstance.",
  "2. Wait until the FluxInstance is Ready, and `flux trace kustomization flux-system` finds it not managed by Flux.",
  "3. Remove bootstrap's files.",
  MIGRATE_HINT,
  "If the FluxInstance was applied by hand, check step 2 and acknowledge this deletion.",
].join("\n");

function remedyFor(plan: Plan, { hits, lead, steps }: CauseMatch): string {
  if (lead.route === "component") return `Keep the component, or remove ${namesOf(hits)} in an earlier merge.`;
  if (awaitsAdoption(plan, rootCauseOf(lead))) return MIGRATION_STEPS;
  const them = byNumber(hits, "it", "them");
  return `Keep ${namesOf(hits)} where ${lead.owner.name} renders ${them}. To hand ${them} over:\n${steps()}`;
}

export default defineRule({
  id: "change-deletes-controller",
  severity: "error",
  summary: "The change makes Flux or Argo CD delete itself or its root.",
  scope: "change",
  check: ({ plan }) =>
    reportCauses(
      plan,
      (change) => losesControl(plan, change),
      ({ hits, lead, steps }) => ({
        message: `${namesOf(hits)} ${predictionOf(lead)}${lead.route === "component" ? "" : `, and no later commit can bring ${byNumber(hits, "it", "them")} back`}. ${explanationOf(lead)}`,
        label: "the controller deletes itself",
        remedy: remedyFor(plan, { hits, lead, steps }),
      }),
    ),
});
