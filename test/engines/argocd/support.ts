import { idText } from "../../../src/model/index.js";
import { application, manifest } from "../../support/manifests.js";
import { graphOf, REMOTE } from "../../support/repository.js";

export const source = (path, fields = {}) => ({ repoURL: REMOTE, path, ...fields });

/** An Application `web` of the directory `web`, with more fields on its source. */
export const webApp = (fields = {}, spec = {}) => application("web", "web", { source: source("web", fields), ...spec });

export const ownerIn = (files, name = "web", settings = {}) =>
  graphOf(files, settings).owners.find((owner) => owner.id.name === name);

export const objectsOf = (owner) => owner.objects.map(({ id }) => idText(id));
export const reasonsOf = (owner) => owner.unknowns.map(({ reason }) => reason);

export function applicationSet(generators, { name = "{{name}}", path = "web", app = {}, metadata = {}, ...spec } = {}) {
  const template = { metadata: { name, ...metadata }, spec: application(name, path, app).spec };
  return manifest("argoproj.io/v1alpha1", "ApplicationSet", "argocd/set", { spec: { generators, template, ...spec } });
}

export const list = (...elements) => ({ list: { elements } });
export const git = (fields) => ({ git: { repoURL: REMOTE, revision: "HEAD", ...fields } });

export const clusterSecret = (name, labels = {}) =>
  manifest("v1", "Secret", `argocd/${name}`, {
    metadata: { labels: { "argocd.argoproj.io/secret-type": "cluster", ...labels } },
    stringData: { name, server: `https://${name}.example.com` },
  });

const FUNCTION = { "config.kubernetes.io/function": "exec:\n  path: ksops\n" };

export const ksops = (files, { exec = true, name = "secrets" } = {}) =>
  manifest("viaduct.ai/v1", "ksops", name, { metadata: exec ? { annotations: FUNCTION } : {}, files });

const CIPHERTEXT = "ENC[AES256_GCM,data:AAAA,iv:AAAA,tag:AAAA,type:str]";

export const encryptedSecret = (name) =>
  manifest("v1", "Secret", name, {
    stringData: { token: CIPHERTEXT },
    sops: { mac: CIPHERTEXT, encrypted_regex: "^(data|stringData)$", version: "3.9.4" },
  });
