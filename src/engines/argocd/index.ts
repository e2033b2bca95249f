import type { Engine } from "../../model/index.js";
import { renderApplication } from "./application.js";
import { renderApplicationSet } from "./application-set/render.js";
import { isApplicationSet, isOwner } from "./kinds.js";
import { findRoots } from "./roots/index.js";

export const argocd: Engine = {
  name: "argocd",
  roots: findRoots,
  owns: isOwner,
  render: (owner, context) =>
    (isApplicationSet(owner.manifest) ? renderApplicationSet : renderApplication)(owner, context),
};
