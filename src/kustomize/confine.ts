import type { Build, RenderContext } from "../model/index.js";

/**
 * For a source that starts at the root: if that is the repository's top, a `../` above it finds nothing. An absolute
 * path or a symlink may name what is mounted into the controller, and stays unknown.
 */
export function confined(built: Build, { settings, isRoot, root }: RenderContext): Build {
  // A configured root's path counts from here, wherever its real source starts.
  if (!settings.isRepositoryTop || (isRoot && root.kind === "config")) return built;
  const beyond = built.unknowns.find(({ climbs }) => climbs);
  if (!beyond || built.failure) return built;
  const failure = {
    message: `${beyond.reference} leads out of the repository`,
    place: beyond.place,
    remedy: "Count its ../ again: the controller has only this repository.",
  };
  return { ...built, resources: [], unknowns: built.unknowns.filter((unknown) => unknown !== beyond), failure };
}
