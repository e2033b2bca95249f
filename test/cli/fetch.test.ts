import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { answer, chartRoutes, gitBackend, serve } from "../remote/servers.js";
import { CLEAN_ENV, CLI, directoryWith, repositoryWith } from "../support/checkout.js";
import { application, claim, configMap, kustomization } from "../support/manifests.js";
import { contentOf, REMOTE } from "../support/repository.js";

/** A repository with a cache of its own. Its runs do not block, since the servers are in this process. */
function fleetWith(files) {
  const [repository, cache] = [repositoryWith(files), directoryWith()];
  const run = (args, more = {}) =>
    new Promise((done) => {
      const env = { ...CLEAN_ENV, GITOPS_LINT_CACHE_DIR: cache.directory, ...more };
      execFile(process.execPath, [CLI, ...args], { cwd: repository.directory, env }, (error, stdout, stderr) =>
        done({ status: error?.signal ?? error?.code ?? 0, stdout, stderr }),
      );
    });
  const report = async (...args) => JSON.parse((await run([...args, "--format", "json"])).stdout);
  return { repository, cache, run, report };
}

const from = (source) => ({ "shop.yaml": application("shop", "", { source }) });
const chartAt = (repoURL, targetRevision) => from({ repoURL, chart: "shop", targetRevision });
const KEPT = contentOf(configMap("default/settings"));
const WITH_CLAIM = `${KEPT}---\n${contentOf(claim("default/data"))}`;
const CHARTS = chartRoutes(
  ["shop", "1.0.0", { "templates/a.yaml": WITH_CLAIM }],
  ["shop", "2.0.0", { "templates/a.yaml": KEPT }],
);
const deleted = ({ plan }) => plan.map(({ object }) => object.name);

function tagged(repository) {
  for (const [tag, text] of [
    ["v1.0.0", WITH_CLAIM],
    ["v2.0.0", KEPT],
  ]) {
    repository.commit({ "deploy/a.yaml": text, "deploy/kustomization.yaml": kustomization(["a.yaml"]) });
    repository.git("tag", tag);
  }
  return repository;
}

test("a bump is unchecked with no connection, right under --fetch, and right again from the cache", async () => {
  const server = await serve(CHARTS);
  const { repository, report } = fleetWith(chartAt(server.url, "1.0.0"));
  repository.write(chartAt(server.url, "2.0.0"));
  expect((await report("plan")).unchecked).toHaveLength(1);
  expect(server.requests).toEqual([]);
  expect(deleted(await report("plan", "--fetch"))).toEqual(["data"]);
  server.stop();
  expect(deleted(await report("plan"))).toEqual(["data"]);
});

test("a repository that one round brings names sources for the next", async () => {
  const charts = await serve(CHARTS);
  const git = await serve({
    "*": gitBackend(repositoryWith({ "apps/shop.yaml": chartAt(charts.url, "1.0.0")["shop.yaml"] }).directory),
  });
  const { report } = fleetWith({
    "root.yaml": application("root", "", { source: { repoURL: `${git.url}/.git`, path: "apps" } }),
  });
  expect((await report("--fetch")).coverage).toMatchObject({ owners: 2, complete: 2 });
});

test("what cannot be had fails the fetch command, and no check", async () => {
  const server = await serve({ "*": answer(401) });
  const { run } = fleetWith(chartAt(server.url.replace("//", "//me:hunter2-hunter2@"), "1.0.0"));
  const [check, fetch] = [await run(["--fetch"]), await run(["fetch"])];
  expect([check.status, fetch.status]).toEqual([0, 1]);
  for (const { stdout, stderr } of [check, fetch]) {
    expect(stdout).toContain("HTTP 401");
    expect(stdout + stderr).not.toContain("hunter2");
  }
});

test("a source that only a switched-off Application names does not fail the fetch command", async () => {
  const server = await serve({ "*": answer(401) });
  const { run } = fleetWith({
    "setup/root/root.yaml": application("root", "apps"),
    "apps/kustomization.yaml": kustomization(["a.yaml"]),
    "apps/a.yaml": KEPT,
    "apps/shop.yaml": chartAt(server.url, "1.0.0")["shop.yaml"],
  });
  expect(await run(["fetch"])).toMatchObject({ status: 0, stdout: "0 of 0 remote sources fetched.\n" });
});

describe("a host that the base does not name", () => {
  const allowing = ({ host }) => ({ ".gitops-lint.yaml": { fetch: { allow: [host] } } });

  test.each([
    ["the change names it", (server) => chartAt(server.url, "1.0.0")],
    ["the change allows it", (server) => ({ ...chartAt(server.url, "1.0.0"), ...allowing(server) })],
    [
      "the change's config names it in a root, which the base's graph then has too",
      (server) => ({ ".gitops-lint.yaml": { roots: [{ manifest: chartAt(server.url, "1.0.0")["shop.yaml"] }] } }),
    ],
  ])("is not contacted if %s", async (_, change) => {
    const server = await serve(CHARTS);
    const { repository, report } = fleetWith({ "README.md": "" });
    repository.write(change(server));
    const { coverage } = await report("plan", "--fetch");
    expect(coverage.unknowns[0].hint).toContain(`fetch: { allow: ["${server.host}"] }`);
    expect(server.requests).toEqual([]);
  });

  test("is contacted once the base allows it", async () => {
    const server = await serve(CHARTS);
    const { repository, report } = fleetWith(allowing(server));
    repository.write(chartAt(server.url, "1.0.0"));
    expect((await report("plan", "--fetch")).coverage).toMatchObject({ owners: 1, complete: 1 });
  });
});

test("a run that is killed in mid-write leaves no entry, and two runs then share the cache", async () => {
  const server = await serve(CHARTS);
  const { cache, run, report } = fleetWith(chartAt(server.url, "1.0.0"));
  const kill = `const fs = require("node:fs"), { writeFileSync } = fs;
    fs.writeFileSync = (file, bytes, ...rest) => {
      writeFileSync(file, bytes.slice(0, bytes.length / 2), ...rest);
      process.kill(process.pid, "SIGKILL");
    };`;
  const preload = directoryWith({ "kill.cjs": kill }).path("kill.cjs");
  expect((await run(["fetch"], { NODE_OPTIONS: `--require ${preload}` })).status).toBe("SIGKILL");
  expect(readdirSync(cache.path("store-v1"))).toEqual([expect.stringMatching(/\.tmp$/)]);
  expect((await report()).coverage.complete).toBe(0);
  const both = await Promise.all([report("--fetch"), report("--fetch")]);
  expect([...both, await report()].map(({ coverage }) => coverage.complete)).toEqual([1, 1, 1]);
});

test("a tag of this repository is read from the clone, and a branch that looks like a version is not", async () => {
  const at = (targetRevision) => from({ repoURL: REMOTE, path: "deploy", targetRevision });
  const { repository, report } = fleetWith({ "README.md": "" });
  tagged(repository).commit({ ...at("v1.0.0"), deploy: null });
  repository.write(at("v2.0.0"));
  expect(deleted(await report("plan"))).toEqual(["data"]);
  repository.write(at("v2.0"));
  expect(await report("plan")).toMatchObject({ plan: [], unchecked: [{ reason: "pinned-source" }] });
});

test("--source reads a sibling's working tree and its tags, and reports on the local reference", async () => {
  const url = "https://git.example.com/platform/shop.git";
  const sibling = tagged(repositoryWith({ "README.md": "" })).write({ "deploy/a.yaml": null });
  const at = (targetRevision) => from({ repoURL: url, path: "deploy", targetRevision });
  const { repository, report } = fleetWith(at("v1.0.0"));
  const flag = ["--source", `${url}=${sibling.directory}`];
  repository.write(at("v2.0.0"));
  expect(deleted(await report("plan", ...flag))).toEqual(["data"]);
  repository.write(at("main"));
  expect((await report(...flag)).findings).toMatchObject([
    {
      rule: "build-failure",
      severity: "error",
      file: "shop.yaml",
      related: [{ file: `${url}//deploy/kustomization.yaml` }],
    },
  ]);
});

test("render follows a remote base", async () => {
  const git = await serve({ "*": gitBackend(tagged(repositoryWith({ "README.md": "" })).directory) });
  const { run } = fleetWith({ "app/kustomization.yaml": kustomization([`${git.url}/.git//deploy?ref=v1.0.0`]) });
  expect((await run(["render", "app", "--fetch"])).stdout).toContain("kind: PersistentVolumeClaim");
});
