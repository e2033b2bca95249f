import { bootstrap, claim, deployment, fluxKustomization, namespace } from "./manifests.js";

/** A repository in which removing `shop/web.yaml` takes the Namespace, and with it another owner's claim. */
export const SHOP = {
  ...bootstrap(),
  "clusters/prod/apps.yaml": [fluxKustomization("shop", "./shop"), fluxKustomization("billing", "./billing")],
  "shop/web.yaml": [namespace("shop"), deployment("shop/web")],
  "shop/basket.yaml": deployment("shop/basket"),
  "billing/ledger.yaml": claim("shop/ledger"),
};

export const REMOVAL = { "shop/web.yaml": null };

/** The lines that a report offers for acknowledging. */
export const allowLinesIn = (report) => report.match(/Allow-Delete: \S+/g).join("\n");
