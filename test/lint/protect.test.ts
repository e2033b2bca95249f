import { expect, test } from "vitest";
import { formatReport } from "../../src/report/index.js";
import { application, claim, configMap, namespace } from "../support/manifests.js";
import { planOf } from "../support/repository.js";

const BASE = {
  "app.yaml": application("shop", "shop"),
  "shop/keep.yaml": configMap("other/keep"),
  "shop/all.yaml": [namespace("shop"), claim("shop/ledger"), configMap("shop/licence")],
};
const GONE = { "shop/all.yaml": null };
const run = (base, edits, allowDelete, options = {}) =>
  planOf(base, edits, { settings: { protect: ["ConfigMap/shop/*"] }, comparison: { allowDelete }, ...options });
const rulesOf = ({ findings }) => findings.map(({ severity, rule }) => `${severity} ${rule}`);

test.each([["*/*"], ["Namespace/shop"], ["ConfigMap/licence"], ["ConfigMap/shop/lic*"], ["ConfigMap/shop/licence@*"]])(
  "%s does not cover a protected object",
  (pattern) => {
    const { findings } = run(BASE, GONE, ["Namespace/shop", pattern]);
    expect(findings).toMatchObject([
      { severity: "error", rule: "change-deletes-protected", allowDelete: ["ConfigMap/shop/licence"] },
    ]);
  },
);

test("the lines that the first finding prints cover all, and the headline says what they cover", () => {
  const [finding, ...others] = run(BASE, GONE, []).findings;
  expect([finding.rule, others]).toEqual(["change-deletes-namespace", []]);
  const result = run(BASE, GONE, finding.allowDelete);
  for (const format of ["text", "github", "markdown"]) {
    expect(formatReport(result, format)).toMatch(
      /No new findings, and 3 acknowledged deletions \(1 with data: `?PersistentVolumeClaim\/shop\/ledger`?\)/,
    );
  }
});

test("a deletion that waits for a person is an error too, and nothing hides it", () => {
  const manual = { ...BASE, "app.yaml": application("shop", "shop", { syncPolicy: {} }) };
  const options = { ignore: [{ paths: ["**"] }], ruleSettings: { "change-deletes-namespace": { severity: "info" } } };
  expect(rulesOf(run(manual, GONE, [], options))).toEqual(["error change-deletes-namespace"]);
});
