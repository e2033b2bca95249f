import { readdirSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { chartFiles, cluster, localRelease } from "../helm/support.js";
import { CLI, directoryWith, repositoryWith } from "../support/checkout.js";
import { claim, configMap } from "../support/manifests.js";
import { contentOf } from "../support/repository.js";

const WITH_CHART = { ...chartFiles({ "claim.yaml": contentOf(claim("data")) }), ...cluster(localRelease()) };

test("a render is the same from a cache that is cold, warm, damaged or unwritable", () => {
  const [checkout, cache] = [repositoryWith(WITH_CHART), directoryWith({ file: "" })];
  const render = (GITOPS_LINT_CACHE_DIR = cache.directory) =>
    checkout.run(["render", "--owner", "HelmRelease/shop/web"], { GITOPS_LINT_CACHE_DIR });
  const cold = render();
  expect(cold.stdout).toContain("kind: PersistentVolumeClaim");
  expect(render()).toEqual(cold);
  const entries = readdirSync(cache.directory, { recursive: true }).filter((path) => /[\da-f]{64}$/.test(path));
  expect(entries).toHaveLength(1);
  writeFileSync(cache.path(entries[0]), "damaged");
  expect(render()).toEqual(cold);
  expect(render(cache.path("file/below"))).toEqual(cold);
});

test("the renderer is loaded only for a repository that has a chart", () => {
  const probe = directoryWith({ "a.cjs": 'process.on("exit", () => console.error(...Object.keys(require.cache)));' });
  const loaded = (files) =>
    repositoryWith(files).spawn(process.execPath, ["--require", probe.path("a.cjs"), CLI]).stderr;
  expect(loaded(WITH_CHART)).toContain("renderer.js");
  expect(loaded(cluster(configMap("shop/settings")))).not.toContain("renderer.js");
});
