import type { Engine } from "../../model/index.js";
import { isKustomization, isResourceSet, isSource } from "./api.js";
import { renderKustomization } from "./kustomization.js";
import { releaseOf } from "./release.js";
import { renderResourceSet } from "./resource-set/render.js";
import { findRoots } from "./roots/index.js";

export const flux: Engine = {
  name: "flux",
  roots: findRoots,
  owns: (manifest) => isKustomization(manifest) || isResourceSet(manifest),
  isSource,
  render: (owner, context) => (isResourceSet(owner.manifest) ? renderResourceSet : renderKustomization)(owner, context),
  release: releaseOf,
};
