import { bootstrap, claim, deployment, fluxKustomization } from "./manifests.js";

export const OWNERS = "clusters/prod/owners.yaml";

/** A Flux cluster with one Kustomization, `wiki`, that applies a Deployment and a claim. */
export const wiki = (spec = {}) => ({
  ...bootstrap(),
  [OWNERS]: fluxKustomization("wiki", "./wiki", spec),
  "wiki/editor.yaml": deployment("wiki/editor"),
  "wiki/uploads.yaml": claim("wiki/uploads"),
});

export const GUARD = { "kustomize.toolkit.fluxcd.io/prune": "disabled" };
export const CLAIM = "PersistentVolumeClaim/wiki/uploads";
export const EDITOR = "Deployment/wiki/editor";
