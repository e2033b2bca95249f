import { chmodSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { answer, basic, CHART_LAYER, chartRoutes, guarded, packedChart, serve, serveRegistry } from "./servers.js";
import { chartAt, userWith } from "./support.js";

const PASSWORD = "open sesame";
const LOGIN = basic(`me:${PASSWORD}`);
const OPEN = chartRoutes(["app", "1.0.0"]);
const CLOSED = Object.fromEntries(Object.entries(OPEN).map(([path, body]) => [path, guarded(LOGIN, body)]));
const netrc = (host) => ({
  ".netrc": `# machine ${host}\nmachine ${host}\n login me password "${PASSWORD}"\ndefault login any password any`,
});
const docker = (config) => ({ ".docker/config.json": JSON.stringify(config) });
const auths = (host, login = `me:${PASSWORD}`) => ({ auths: { [host]: { auth: btoa(login) } } });
const authorizations = ({ requests }) => [...new Set(requests.map(({ authorization }) => authorization))];

test.each([
  ["netrc", () => netrc("127.0.0.1")],
  [
    "Helm's repositories",
    (url) => ({ ".config/helm/repositories.yaml": { repositories: [{ url, username: "me", password: PASSWORD }] } }),
  ],
])("a chart repository gets its login from %s, and the cache does not", async (_, files) => {
  const server = await serve(CLOSED);
  const user = userWith({ files: files(server.url), env: {} });
  expect((await user.fetch(chartAt(server.url))).version).toBe("1.0.0");
  const cached = readdirSync(user.home.path("cache/store-v1")).map((name) =>
    readFileSync(user.home.path(`cache/store-v1/${name}`)),
  );
  expect(Buffer.concat(cached).toString()).not.toMatch(new RegExp(`sesame|${LOGIN}`));
});

test("a login in the URL is used, and not printed", async () => {
  const server = await serve(CLOSED);
  const [right, wrong] = await userWith().fetchAll(
    ["open%20sesame", "sesame"].map((it) => chartAt(`http://me:${it}@${server.host}`)),
  );
  expect(right.version).toBe("1.0.0");
  expect(wrong.hint).toMatch(/^(?!.*sesame).*HTTP 401/);
});

test("a login follows neither a redirect nor an index to another host", async () => {
  const other = await serve(OPEN);
  const elsewhere = `http://other.test:${other.port}`;
  const server = await serve({
    "/moved/index.yaml": OPEN["/index.yaml"].replace(/digest.*/, ""),
    "/moved/app-1.0.0.tgz": answer(302, { location: `${elsewhere}/app-1.0.0.tgz` }),
    "/index.yaml": OPEN["/index.yaml"].replace("app-1", `${elsewhere}/app-1`),
  });
  for (const url of [`${server.url}/moved`, server.url, `http://me:open%20sesame@${server.host}`]) {
    expect((await userWith({ files: netrc("127.0.0.1") }).fetch(chartAt(url))).version).toBe("1.0.0");
  }
  expect([authorizations(server), authorizations(other)]).toEqual([[LOGIN], [undefined]]);
});

test("a login does not go to a public host over plain HTTP", async () => {
  const proxy = await serve(OPEN);
  await userWith({ files: netrc("public.invalid"), env: { HTTP_PROXY: proxy.url } }).fetch(
    chartAt("http://public.invalid"),
  );
  expect(authorizations(proxy)).toEqual([undefined]);
});

/** A registry with one chart, which challenges any request that lacks the authorization. */
async function closedRegistry(authorization, challenge) {
  const registry = await serveRegistry(
    ({ headers }, reply) =>
      headers.authorization !== authorization && reply.writeHead(401, { "www-authenticate": challenge }).end(),
  );
  registry.push("app", "1.0.0", { [CHART_LAYER]: packedChart("app", "1.0.0") });
  return { ...registry, chart: chartAt(`oci://${registry.host}`) };
}
const behind = (realm) => closedRegistry("Bearer pass", `Bearer realm="${realm}/token",service="registry"`);
const TOKEN = JSON.stringify({ token: "pass" });
const HELPER = `#!/bin/sh\nread server\ncase $server in 127.*) echo '{"Username":"me","Secret":"${PASSWORD}"}';; *) exit 1;; esac\n`;

test.each([
  ["Docker's config", (host) => docker(auths(`https://${host}/v2/`))],
  [
    "Helm's config",
    (host) => ({ ...docker(auths(host, "me:old")), ".config/helm/registry/config.json": JSON.stringify(auths(host)) }),
  ],
  ["the host's helper", (host) => docker({ credHelpers: { [host]: "vault" }, credsStore: "absent" })],
  ["the helper for all", () => docker({ credsStore: "vault" })],
])("a registry gets its login from %s, for basic and for token auth", async (_, files) => {
  const realm = await serve({ "/token": guarded(LOGIN, TOKEN) });
  for (const { host, chart } of [await closedRegistry(LOGIN, 'Basic realm="x"'), await behind(realm.url)]) {
    expect((await userWith().fetch(chart)).hint).toContain(
      `HTTP 401 for app:1.0.0. If it is private, log in with helm registry login ${host}.`,
    );
    const user = userWith({ files: { ...files(host), "bin/docker-credential-vault": HELPER } });
    chmodSync(user.home.path("bin/docker-credential-vault"), 0o755);
    expect((await user.fetch(chart)).version).toBe("1.0.0");
  }
  expect(realm.requests.at(-1).url).toBe("/token?service=registry&scope=repository%3Aapp%3Apull");
});

test("an identity token is exchanged by a form", async () => {
  const exchange = async (request, reply) => {
    const form = new URLSearchParams((await request.toArray()).join(""));
    reply.writeHead(form.get("refresh_token") === "refresh" ? 200 : 401).end(JSON.stringify({ access_token: "pass" }));
  };
  const { host, chart } = await behind((await serve({ "/token": exchange })).url);
  const user = userWith({ files: docker({ auths: { [host]: { identitytoken: "refresh" } } }) });
  expect((await user.fetch(chart)).version).toBe("1.0.0");
});

test("a public chart is had despite an expired login, and a realm on another host sees none", async () => {
  const realm = await serve({ "/token": guarded(undefined, TOKEN) });
  for (const [url, seen] of [
    [realm.url, [LOGIN, undefined]],
    [`http://other.test:${realm.port}`, [undefined]],
  ]) {
    const { host, chart } = await behind(url);
    expect((await userWith({ files: docker(auths(host)) }).fetch(chart)).version).toBe("1.0.0");
    expect(realm.requests.splice(0).map(({ authorization }) => authorization)).toEqual(seen);
  }
});
