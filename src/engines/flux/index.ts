import type { Engine } from "../../model/index.js";
import { isHelmRelease, isKustomization, isResourceSet, isSource } from "./api.js";
import { droppedComponents } from "./components.js";
import { releaseOf } from "./helm-release/identity.js";
import { renderHelmRelease } from "./helm-release/render.js";
import { renderKustomization } from "./kustomization.js";
import { sourceRefusal } from "./missing-sources.js";
import { renderResourceSet } from "./resource-set/render.js";
import { possibleOwners } from "./roots/by-hand.js";
import { findRoots } from "./roots/index.js";
import { uncheckedVariables } from "./substitution/unchecked.js";

export const flux: Engine = {
  name: "flux",
  roots: findRoots,
  owns: (manifest) => isKustomization(manifest) || isResourceSet(manifest) || isHelmRelease(manifest),
  isSource,
  droppedComponents,
  possibleOwners,
  unchecked: uncheckedVariables,
  sourceRefusal,
  render: (owner, context) => {
    if (isHelmRelease(owner.manifest)) return renderHelmRelease(owner, context);
    return (isResourceSet(owner.manifest) ? renderResourceSet : renderKustomization)(owner, context);
  },
  release: releaseOf,
};
