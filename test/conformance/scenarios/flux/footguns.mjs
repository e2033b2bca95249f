// The accident behind each of Flux's four core rules. Argo CD's is among its own scenarios.
import { claim, deployment, namespace, settings } from "../manifests.mjs";
import { BOOTSTRAP, bootstrapFiles, kustomization, placed, shop } from "./manifests.mjs";

const statusPage = { "clusters/prod/status-page.yaml": [placed(deployment("status-page")), placed(claim())] };
const decryption = { provider: "sops" };

// Nothing is decrypted, so it needs no real ciphertext.
const encrypted = (field) =>
  placed({
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name: "token" },
    [field]: { token: "ENC[AES256_GCM,data:,iv:,tag:,type:str]" },
    sops: { mac: "ENC[AES256_GCM,data:,iv:,tag:,type:str]", version: "3.9.0" },
  });

const losesDecryption = (name, outcome, field) => ({
  name: `footgun: a root whose decryption was dropped by bootstrap ${name}`,
  outcome,
  before: { ...bootstrapFiles(BOOTSTRAP, { decryption }), "clusters/prod/settings.yaml": placed(settings()) },
  changes: [bootstrapFiles(), { "clusters/prod/token.yaml": encrypted(field), "clusters/prod/settings.yaml": null }],
});

export default [
  {
    name: "footgun: a root that holds workloads loses them to a kustomization.yaml",
    outcome: "deletes",
    before: statusPage,
    changes: [{ "clusters/prod/kustomization.yaml": { resources: ["flux-system"] } }],
  },
  {
    name: "footgun: a root that stops rendering its bootstrap directory takes everything",
    outcome: "deletes",
    before: shop(statusPage),
    changes: [{ [BOOTSTRAP]: null }],
  },
  {
    name: "footgun: a Namespace in an app's file takes another app's claim",
    outcome: "deletes",
    before: shop({
      "apps/shop/storefront.yaml": [namespace(), placed(deployment("storefront"))],
      "clusters/prod/billing.yaml": kustomization("billing"),
      "apps/billing/ledger.yaml": placed(claim("ledger")),
    }),
    changes: [{ "apps/shop/storefront.yaml": null }],
  },
  {
    name: "footgun: a path with only a README prunes everything",
    outcome: "deletes",
    before: shop({ "apps/shop/data.yaml": placed(claim()), "apps/shop/README.md": "The shop.\n" }),
    changes: [{ "apps/shop/data.yaml": null, "apps/shop/web.yaml": null }],
  },
  losesDecryption("stops at encrypted data, and prunes nothing", "preserves", "data"),
  losesDecryption("applies encrypted stringData as it is, and prunes", "deletes", "stringData"),
  {
    name: "footgun: a second Kustomization on the root's path takes everything when it goes",
    outcome: "races",
    before: {
      ...statusPage,
      "clusters/prod/second.yaml": kustomization("second", { path: "./clusters/prod", decryption }),
    },
    changes: [{ "clusters/prod/second.yaml": null }],
  },
];
