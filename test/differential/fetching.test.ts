import { execFile, execFileSync, spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { answer, chartRoutes, gitBackend, serve } from "../remote/servers.js";
import { chartAt, userWith } from "../remote/support.js";
import { CLEAN_ENV, CLI, directoryWith, repositoryWith } from "../support/checkout.js";
import { configMap, kustomization } from "../support/manifests.js";
import { contentOf } from "../support/repository.js";
import { objectsIn, runProgram, TOOLS_PATH } from "./programs.js";

const VERSIONS = ["1.0.0", "1.10.0+build.7", "1.2.0", "2.0.0-rc.1"];
const RANGES = ["1.2.0", "", "~1.2", ">=1.0.0, <1.10.0", ">=2.0.0-0", "1.10.0+build.7"];

/** Runs programs in a directory that is also their home. */
function workshop(files = {}) {
  const home = directoryWith(files);
  const unset = { XDG_CONFIG_HOME: undefined, XDG_CACHE_HOME: undefined, DOCKER_CONFIG: undefined };
  const run = (program, ...args) => {
    const { status, stdout, stderr } = runProgram(program, args, {
      cwd: home.directory,
      env: { HOME: home.directory, ...unset },
    });
    if (status !== 0) throw new Error(stderr);
    return stdout;
  };
  return { home, run };
}

function packCharts({ home, run }) {
  for (const version of VERSIONS) {
    home.write({
      "app/Chart.yaml": { apiVersion: "v2", name: "app", version },
      "app/templates/a.yaml": `# ${version}`,
    });
    run("helm", "package", "app", "--destination", "packed");
  }
  return VERSIONS.map((version) => `packed/app-${version}.tgz`);
}

async function startRegistry(home) {
  const { host, stop } = await serve();
  stop();
  const storage = { filesystem: { rootdirectory: home.path("blobs") } };
  home.write({ "registry.yaml": { version: 0.1, storage, http: { addr: host } } });
  const server = spawn("docker-registry", ["serve", home.path("registry.yaml")], {
    env: { PATH: TOOLS_PATH },
    stdio: "ignore",
  });
  onTestFinished(() => void server.kill());
  for (let tries = 0; tries < 300; tries++, await sleep(100)) {
    if (await fetch(`http://${host}/v2/`).catch(() => undefined)) return host;
  }
  throw new Error("docker-registry did not start");
}

const versionIn = (text) => /^version: (.*)/m.exec(text)[1];

test("charts that helm pushed to a real registry resolve as helm resolves them", async () => {
  const shop = workshop();
  const url = `oci://${await startRegistry(shop.home)}/charts`;
  for (const file of packCharts(shop)) shop.run("helm", "push", "--plain-http", file, url);
  const found = await userWith().fetchAll(RANGES.map((range) => chartAt(url, range)));
  const shown = RANGES.map((range) =>
    shop.run("helm", "show", "chart", "--plain-http", `${url}/app`, "--version", range),
  );
  expect(found.map(({ tree }) => versionIn(tree.read("Chart.yaml")))).toEqual(shown.map(versionIn));
});

test("an artifact that flux pushed has its files and its digest", async () => {
  const { home, run } = workshop({ "fleet/apps/a.yaml": "kind: A", "fleet/b.yaml": "kind: B" });
  const url = `oci://${await startRegistry(home)}/fleet`;
  const flags = ["--path=fleet", "--source=https://git.example.com/fleet", "--revision=main@sha1:0", "--output=json"];
  const { digest } = JSON.parse(run("flux", "push", "artifact", `${url}:1.0.0`, ...flags));
  const refs = [{ tag: "1.0.0" }, { semver: "1.x" }, { digest }];
  for (const { tree, revision } of await userWith().fetchAll(refs.map((ref) => ({ kind: "oci", url, ...ref })))) {
    expect([revision, tree.files, tree.read("b.yaml")]).toEqual([digest, ["apps/a.yaml", "b.yaml"], "kind: B"]);
  }
});

test("an index that helm wrote resolves as helm resolves it", async () => {
  const shop = workshop();
  packCharts(shop);
  shop.run("helm", "repo", "index", "packed");
  const { url } = await serve({
    "*": (_, reply, path) => reply.end(readFileSync(shop.home.path(decodeURIComponent(path)))),
  });
  const found = await userWith().fetchAll(RANGES.map((range) => chartAt(`${url}/packed`, range)));
  // Helm reads a repository's index from its cache, so it needs no server here.
  shop.home.write({
    ".config/helm/repositories.yaml": { repositories: [{ name: "r", url }] },
    ".cache/helm/repository/r-index.yaml": shop.home.read("packed/index.yaml"),
  });
  const listed = RANGES.map((range) =>
    JSON.parse(shop.run("helm", "search", "repo", "app", "--version", range, "-o", "json")),
  );
  expect(found.map(({ tree }) => versionIn(tree.read("Chart.yaml")))).toEqual(listed.map(([{ version }]) => version));
});

test("a private authority is trusted only when it is named, and https does not lead to http", async () => {
  const home = directoryWith();
  const subject = ["-subj", "/CN=charts.test", "-addext", "subjectAltName=DNS:charts.test"];
  const files = ["-keyout", home.path("key"), "-out", home.path("cert")];
  execFileSync("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", ...subject, ...files], { stdio: "ignore" });
  const secure = (handler) => createServer({ key: home.read("key"), cert: home.read("cert") }, handler);
  const plain = await serve();
  const routes = { ...chartRoutes(["app", "1.0.0"]), "/old/index.yaml": answer(302, { location: plain.url }) };
  const url = `https://charts.test:${(await serve(routes, secure)).port}`;
  expect((await userWith().fetch(chartAt(url))).hint).toMatch(/is not trusted.*NODE_EXTRA_CA_CERTS/);
  const user = userWith({ env: { SSL_CERT_FILE: home.path("cert") } });
  expect((await user.fetch(chartAt(url))).version).toBe("1.0.0");
  expect((await user.fetch(chartAt(`${url}/old`))).hint).toMatch(/redirects from https to http/);
});

test.each([
  ["a base at a tag, under a prefix", (url) => kustomization([`${url}/shop.git//base?ref=v1`], { namePrefix: "a-" })],
  ["a base whose repository ends after two segments", (url) => kustomization([`${url}/vendor/shop/overlay`])],
  ["a Component", (url) => kustomization([`${url}/shop.git/base`], { components: [`${url}/shop.git//component`] })],
  ["a file and a patch", (url) => kustomization([`${url}/a.yaml`], { patches: [{ path: `${url}/patch.yaml` }] })],
  ["a file outside a remote kustomization", (url) => kustomization([`${url}/shop.git//loose`])],
  ["a path that the tag lacks", (url) => kustomization([`${url}/shop.git//overlay?ref=v1`])],
])("%s builds, or fails, as in kustomize", async (_, written) => {
  const upstream = repositoryWith({
    "base/kustomization.yaml": kustomization(["a.yaml"]),
    "base/a.yaml": configMap("shop/a"),
  });
  upstream.git("tag", "v1");
  upstream.commit({
    "overlay/kustomization.yaml": kustomization(["../base"], { nameSuffix: "-b" }),
    "loose/kustomization.yaml": kustomization(["../base/a.yaml"]),
    "component/kustomization.yaml": { kind: "Component", configMapGenerator: [{ name: "c", files: ["c.txt"] }] },
    "component/c.txt": "text",
  });
  const git = gitBackend(upstream.directory);
  const { url } = await serve({
    "/a.yaml": contentOf(configMap("shop/a")),
    "/patch.yaml": contentOf(configMap("shop/a", { patched: "yes" })),
    "*": (request, reply, path) => git(request, reply, path.replace(/^.*?shop(\.git)?/, "")),
  });
  const { directory } = directoryWith({ "kustomization.yaml": written(url) });
  const objectsFrom = (program, ...args) =>
    promisify(execFile)(program, args, { cwd: directory, env: { ...CLEAN_ENV, PATH: TOOLS_PATH } }).then(
      ({ stdout }) => objectsIn(stdout),
      ({ code }) => `exit ${code}`,
    );
  expect(await objectsFrom(process.execPath, CLI, "render", "--fetch")).toEqual(
    await objectsFrom("kustomize", "build", "--load-restrictor", "LoadRestrictionsNone"),
  );
});
