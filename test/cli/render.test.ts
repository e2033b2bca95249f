import { expect, test } from "vitest";
import { app } from "../kustomize/examples.js";
import { directoryWith } from "../support/checkout.js";
import { bootstrap, configMap, deployment, fluxKustomization, manifest } from "../support/manifests.js";

const secret = manifest("v1", "Secret", "db", { stringData: { password: "hunter2hunter2" } });
const lines = ({ stdout }) =>
  stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

test("prints a build as YAML, with Secret values only on request", () => {
  const checkout = directoryWith(app([secret], { namespace: "shop" }));
  const masked = checkout.run(["render", "app"]);
  expect(masked).toMatchObject({ status: 0, stdout: expect.stringContaining("namespace: shop") });
  expect(masked.stdout).not.toContain("hunter2");
  expect(checkout.run(["render", "app", "--show-secrets"]).stdout).toContain("password: hunter2hunter2");
});

test("prints the other directories beside one that fails, and exits 1", () => {
  const checkout = directoryWith(app(deployment("web"), {}, { "bad/kustomization.yaml": "resources:\n- gone.yaml\n" }));
  const run = checkout.run(["render", "bad", "app", "--format", "json"]);
  expect(run.status).toBe(1);
  expect(lines(run)).toMatchObject([
    { dir: "bad", objects: [], error: { file: "bad/kustomization.yaml", line: 2 } },
    { dir: "app", objects: [deployment("web")], unknowns: [], error: null },
  ]);
});

test("makes up no name for a generator whose file is remote", () => {
  const configMapGenerator = [{ name: "board", files: ["https://example.com/board.json"] }];
  const run = directoryWith(app(deployment("web"), { configMapGenerator })).run(["render", "app", "--format", "json"]);
  expect(lines(run)).toMatchObject([
    {
      objects: [deployment("web")],
      unknowns: [{ reason: "remote-base" }],
      error: { message: expect.stringContaining("has not been fetched") },
    },
  ]);
});

test("--owner prints an owner after its variables, and names a near miss", () => {
  const checkout = directoryWith({
    ...bootstrap(),
    "clusters/prod/apps.yaml": fluxKustomization("apps", "./apps", { postBuild: { substitute: { ENV: "prod" } } }),
    "apps/env.yaml": configMap("shop/env", { env: "${ENV}" }),
  });
  expect(lines(checkout.run(["render", "--owner", "Kustomization/apps", "--format", "json"]))).toMatchObject([
    {
      owner: "Kustomization/flux-system/apps",
      cluster: "clusters/prod",
      dir: "apps",
      objects: [{ data: { env: "prod" } }],
    },
  ]);
  const { status, stderr } = checkout.run(["render", "--owner", "Kustomization/aps"]);
  expect({ status, stderr }).toEqual({
    status: 2,
    stderr: expect.stringContaining("did you mean Kustomization/apps?"),
  });
});
