import {
  annotated,
  bootstrap,
  claim,
  deployment,
  fluxKustomization,
  kustomization,
  namespace,
} from "../support/manifests.js";
import { entriesOf } from "../support/repository.js";

/** A Flux repository with no finding. */
export const FLEET = {
  ...bootstrap(),
  "clusters/prod/apps.yaml": fluxKustomization("apps", "./apps"),
  "apps/kustomization.yaml": kustomization(["namespace.yaml", "shop"]),
  "apps/namespace.yaml": annotated(namespace("shop"), { "kustomize.toolkit.fluxcd.io/prune": "disabled" }),
  "apps/shop/kustomization.yaml": kustomization(["web.yaml", "data.yaml"]),
  "apps/shop/web.yaml": deployment("shop/web"),
  "apps/shop/data.yaml": claim("shop/data"),
};

export const DROP_CLAIM = { "apps/shop/kustomization.yaml": kustomization(["web.yaml"]), "apps/shop/data.yaml": null };
export const CLAIM = "PersistentVolumeClaim/shop/data";
export const CLAIM_DELETED = [`delete certain ${CLAIM}`];

/** Raises `missing-path` at `clusters/prod/jobs.yaml`. */
export const BROKEN_OWNER = { "clusters/prod/jobs.yaml": fluxKustomization("jobs", "./jobs") };

export const planned = (checkout, args, env = {}) => entriesOf(checkout.report(args, env));
export const found = (report) => report.findings.map(({ rule, file }) => `${rule} ${file}`);

export function below(directory, files) {
  return Object.fromEntries(Object.entries(files).map(([path, file]) => [`${directory}/${path}`, file]));
}

/** What a run that cannot go on gives: one line on stderr, and nothing else. */
export function refusal({ status, stdout, stderr }) {
  if (status !== 2 || stdout !== "" || !/^gitops-lint: .*\n$/.test(stderr)) {
    throw new Error(`Not a refusal: ${JSON.stringify({ status, stdout, stderr })}`);
  }
  return stderr.slice("gitops-lint: ".length, -1);
}
