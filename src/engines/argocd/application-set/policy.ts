import type { Policy, RenderContext } from "../../../model/index.js";
import { controllerParameter } from "../installation.js";
import { chartMajor } from "../installed-chart.js";
import { applicationSetPolicy } from "../policy.js";
import type { ApplicationSet } from "../schema.js";

/** A policy on the controller overrides every set's own, unless it is told to let them choose. */
export function policyInForce(set: ApplicationSet, context: RenderContext): Policy {
  const own = set.spec.syncPolicy.applicationsSync;
  const imposed = controllerParameter(context, "applicationsetcontroller.policy");
  const mayChoose = (): boolean =>
    controllerParameter(context, "applicationsetcontroller.enable.policy.override") === "true";
  const policy = applicationSetPolicy(set, !imposed || (own && mayChoose()) ? own : imposed);
  if (policy.prune !== "never" || imposed !== undefined || mayChoose()) return policy;
  // Before 9.0.0 the argo-cd chart imposed `sync` by itself. Neither its version nor all its values are sure to be seen.
  return (chartMajor(context.tree) ?? 9) < 9 ? { ...policy, prune: "automatic", prunesByGuess: true } : policy;
}
