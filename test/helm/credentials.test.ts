import { describe, expect, test, vi } from "vitest";
import { formatRenderedDiff } from "../../src/report/objects/index.js";
import { withMasking } from "../../src/secrets/output.js";
import { application, fluxKustomization, manifest } from "../support/manifests.js";
import { graphOf, REMOTE, renderedDiffOf } from "../support/repository.js";
import { chartFiles, cluster, localRelease, ownerNamed } from "./support.js";

const CHART = chartFiles({
  "config.yaml": `apiVersion: v1
kind: ConfigMap
metadata:
  name: web
data:
  basic: {{ printf "bob:%s" .Values.db.password | b64enc }}
  command: start --as {{ .Values.db.password }} --quietly
  host: db-1.example.com
  loud: {{ upper .Values.db.password }}
`,
});
const values = (password) => ({ db: { password, replicas: 1 } });
const secret = (id, stringData) => manifest("v1", "Secret", id, { stringData });

const SOURCES = {
  "inline values": (password) => cluster(localRelease({ values: values(password) })),
  valuesFrom: (password) =>
    cluster(
      localRelease({ valuesFrom: [{ kind: "Secret", name: "values" }] }),
      secret("shop/values", { "values.yaml": JSON.stringify(values(password)) }),
    ),
  "a substituted variable": (password) => ({
    ...cluster(localRelease({ values: { db: { word: "${WORD}" } } })),
    "chart/templates/config.yaml": CHART["chart/templates/config.yaml"].replaceAll("password", "word"),
    "clusters/prod/apps.yaml": [
      fluxKustomization("apps", "./apps", { postBuild: { substituteFrom: [{ kind: "Secret", name: "variables" }] } }),
      secret("flux-system/variables", { WORD: password }),
    ],
  }),
  "a parameter": (value) => ({
    "app.yaml": application("web", "chart", {
      source: { repoURL: REMOTE, path: "chart", helm: { parameters: [{ name: "db.password", value }] } },
    }),
  }),
};
const ownValues = (password) => ({ "app.yaml": application("web", "chart"), "chart/values.yaml": values(password) });

test.each(Object.entries({ ...SOURCES, "the chart's own values": ownValues }))(
  "a diff masks what a chart makes of a password from %s, and no more",
  (_, filesWith) => {
    const text = formatRenderedDiff(
      renderedDiffOf({ ...CHART, ...filesWith("hunter2") }, filesWith("hunter3")),
      "text",
    );
    expect(text).not.toMatch(/hunter/i);
    expect(text).toContain(' apiVersion: v1\n data:\n-  basic: "***"\n');
    expect(text).toContain("+  command: start --as *** --quietly (changed)\n   host: db-1.example.com\n");
  },
);

test("a password that is a common word is masked only where it went", () => {
  const text = formatRenderedDiff(
    renderedDiffOf({ ...CHART, ...SOURCES["inline values"]("hunter2") }, SOURCES["inline values"]("example")),
    "text",
  );
  expect(text).toContain("+  command: start --as *** --quietly (changed)\n   host: db-1.example.com\n");
});

test("a release's diff hides a value that its chart puts into a Secret", () => {
  const chart = chartFiles({
    "secret.yaml": "apiVersion: v1\nkind: Secret\nmetadata: {name: web}\ndata:\n  a: {{ b64enc .Values.hook }}",
  });
  const release = (hook) => cluster(localRelease({ values: { hook } }));
  const text = formatRenderedDiff(renderedDiffOf({ ...chart, ...release("hunter2") }, release("hunter3")), "text");
  expect(text).toContain('-    hook: "***"\n+    hook: "*** (changed)"');
});

test("a chart's own message loses an encoded password", () => {
  const chart = chartFiles({ "a.yaml": '{{ fail (print "refused: " (b64enc .Values.db.password)) }}' });
  expect(ownerNamed({ ...chart, ...SOURCES["inline values"]("hunter2") }).failure.message).toMatch(/refused: \*{3}$/);
});

describe("the cache on disk", () => {
  const written = async (files) => {
    const cache = { get: () => undefined, set: vi.fn() };
    await withMasking(async () => graphOf({ ...CHART, ...files }, { cache }));
    return cache.set.mock.calls.length;
  };

  test.each(Object.entries(SOURCES))("gets no render with a password from %s", async (_, filesWith) => {
    expect(await written(filesWith("hunter2"))).toBe(0);
  });

  test("gets one with ciphertext, or with the name of a Secret", async () => {
    const given = { ...values("ENC[AES256_GCM,data:aa,iv:aa,tag:bb,type:str]"), tlsSecret: "web-tls" };
    expect(await written(cluster(localRelease({ values: given })))).toBe(1);
  });
});
