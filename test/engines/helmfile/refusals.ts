const chart = "./chart";
const release = (fields = {}) => ({ name: "web", namespace: "shop", chart, ...fields });
const one = (fields = {}, state = {}) => ({ ...state, releases: [release(fields)] });
const needing = (need, db = {}, state = {}) => ({
  ...state,
  releases: [release({ needs: [need] }), release({ name: "db", ...db })],
});

export const FILES = {
  "chart/Chart.yaml": { apiVersion: "v2", name: "chart", version: "1.0.0" },
  "sub/helmfile.yaml": { releases: [release({ name: "cache", chart: "../chart" })] },
};

/** A helmfile, and part of our message if helmfile refuses it. The differential tests ask the real program. */
export const REFUSALS = [
  ["a missing values file", one({ values: ["gone.yaml"] }), "gone.yaml does not exist"],
  ["a glob that matches nothing", one({ values: ["gone/*.yaml"] }), "does not exist"],
  ["a missing values file that is allowed", one({ values: ["gone.yaml"], missingFileHandler: "Warn" })],
  [
    "the missing files of a release that is not installed",
    one({ values: ["gone.yaml"], chart: "./gone", installed: false }),
  ],
  ["a missing file of the environment", [{ environments: { default: { values: ["gone.yaml"] } } }, one()], "gone.yaml"],
  ["a missing local chart", one({ chart: "./gone" }), "the chart gone does not exist"],
  ["a need in the same namespace", needing("db")],
  ["a need in another namespace", needing("db", { namespace: "data" }), "web needs db"],
  ["a need with its namespace", needing("data/db", { namespace: "data" })],
  [
    "a need that is switched off",
    [{ values: [{ db: { enabled: false } }] }, needing("db", { condition: "db.enabled" })],
  ],
  ["a need in a sub-helmfile", needing("cache", {}, { helmfiles: ["sub/helmfile.yaml"] }), "web needs cache"],
  ["an unknown key at the top", one({}, { context: "prod" }), "no key context"],
  ["an unknown key in a release", one({ value: [] }), "no key value"],
  ["an unknown key in a template", one({}, { templates: { web: { replicas: 1 } } }), "no key replicas"],
  ["an unknown default", one({}, { helmDefaults: { tillerless: true } }), "no key tillerless"],
  ["free-form labels and values", one({ labels: { context: "a" }, values: [{ context: "a" }] })],
];
