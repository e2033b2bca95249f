import type { Owner, Rendering, Resource } from "../model/index.js";
import { isSameValue } from "../util/index.js";

/**
 * A build that stands in for an unknown, as a kustomization does for a plugin, may never have worked by itself. If it
 * did work at the base, the change has presumably broken the real build too.
 */
export function withStandInFailure(rendering: Rendering, owner: Resource, before: Owner | undefined): Rendering {
  const broken = rendering.unknowns.find(({ standInFailure }) => standInFailure);
  if (!broken?.standInFailure || rendering.failure || !before) return rendering;
  const didWork = before.objects.length > 0 && !before.unknowns.some(({ standInFailure }) => standInFailure);
  // A change that brings in the plugin may list files that the plugin writes.
  const isSameTool =
    before.unknowns.some(({ reason }) => reason === broken.reason) ||
    isSameValue(before.resource.manifest.spec, owner.manifest.spec);
  if (!didWork || !isSameTool) return rendering;
  return { ...rendering, resources: [], failure: { ...broken.standInFailure, assumed: true } };
}
