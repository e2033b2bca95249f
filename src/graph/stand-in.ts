import type { Owner, Rendering } from "../model/index.js";

/**
 * A build that stands in for an unknown, as a kustomization does for a plugin, may never have worked by itself. If it
 * did work at the base, the change has presumably broken the real build too.
 */
export function withStandInFailure(rendering: Rendering, before: Owner | undefined): Rendering {
  const broken = rendering.unknowns.find(({ standInFailure }) => standInFailure);
  if (!broken?.standInFailure || rendering.failure || !before?.objects.length) return rendering;
  const earlier = before.unknowns.filter(({ reason }) => reason === broken.reason);
  if (earlier.length === 0 || earlier.some(({ standInFailure }) => standInFailure)) return rendering;
  return { ...rendering, resources: [], failure: { ...broken.standInFailure, assumed: true } };
}
