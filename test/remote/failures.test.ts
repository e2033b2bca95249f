import { readdirSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { answer, chartRoutes, packedChart, serve } from "./servers.js";
import { chartAt, userWith } from "./support.js";

const ARCHIVE = "/app-1.0.0.tgz";
const GOOD = chartRoutes(["app", "1.0.0"]);

const cut = (_, reply) => {
  reply.writeHead(200, { "content-length": GOOD[ARCHIVE].length });
  reply.write(GOOD[ARCHIVE].subarray(0, 20), () => reply.destroy());
};
const inTurn =
  (...handlers) =>
  (request, reply) =>
    handlers.shift()(request, reply);

test.each([
  ["a cut download", { [ARCHIVE]: cut }, /the download from \S+ was cut off/],
  ["a wrong digest", { [ARCHIVE]: packedChart("app", "6.6.6") }, /does not match its digest/],
  [
    "a 401",
    { "/index.yaml": answer(401) },
    /answered HTTP 401 for index.yaml. If it is private, log in with helm repo add/,
  ],
  ["a 429 that lasts", { "/index.yaml": answer(429) }, /answered HTTP 429/],
  ["a 429 for an hour", { "/index.yaml": answer(429, { "retry-after": "3600" }) }, /answered HTTP 429/],
  ["a web page", { "/index.yaml": "<html>\n: {" }, /not the index of a chart repository/],
  ["a redirect loop", { [ARCHIVE]: answer(302, { location: ARCHIVE }) }, /redirects more than 10 times/],
  ["a redirect to a file", { [ARCHIVE]: answer(302, { location: "file:///none" }) }, /file: is not a protocol/],
  ["a huge answer", { [ARCHIVE]: Buffer.alloc(20_000) }, /over the limit of 10,000 bytes/],
  ["no archive", { "/index.yaml": GOOD["/index.yaml"].replace(/digest.*/, ""), [ARCHIVE]: "text" }, /not a whole gzip/],
])("%s gives its reason, and leaves nothing wrong in the cache", async (_, routes, reason) => {
  const server = await serve({ ...GOOD, ...routes });
  const user = userWith({ limits: { downloadBytes: 10_000 } });
  expect((await user.fetch(chartAt(server.url))).hint).toMatch(reason);
  expect(user.find(chartAt(server.url)).tree).toBeUndefined();
  Object.assign(server.routes, GOOD);
  expect((await user.fetch(chartAt(server.url))).tree.read("Chart.yaml")).toContain("1.0.0");
});

test("a 429, a 503 and a cut download are tried again", async () => {
  const archive = inTurn(answer(429, { "retry-after": "0" }), answer(503), cut, answer(200, {}, GOOD[ARCHIVE]));
  const server = await serve({ ...GOOD, [ARCHIVE]: archive });
  expect((await userWith().fetch(chartAt(server.url))).version).toBe("1.0.0");
});

test.each([
  ["before its answer", () => undefined],
  ["in its answer", (_, reply) => reply.write("part")],
])("a server that hangs %s is waited for once, and holds up no other", async (_, handler) => {
  const [hanging, good] = [await serve({ "*": handler }), await serve(GOOD)];
  const files = Array.from({ length: 30 }, (_, index) => ({ kind: "file", url: `${hanging.url}/${index}` }));
  const [chart, ...rest] = await userWith({ limits: { silenceMs: 2000 } }).fetchAll([chartAt(good.url), ...files]);
  expect(chart.version).toBe("1.0.0");
  expect(new Set(rest.map(({ hint }) => hint))).toEqual(
    new Set([`It was not fetched: ${hanging.host} did not answer in time.`]),
  );
  expect(hanging.requests.length).toBeLessThanOrEqual(8);
});

test("a server that trickles is given up", async () => {
  const trickle = (_, reply) => {
    const timer = setInterval(() => reply.write("x"), 20);
    reply.on("close", () => clearInterval(timer));
  };
  const server = await serve({ "*": trickle });
  expect((await userWith({ limits: { downloadMs: 300 } }).fetch(chartAt(server.url))).hint).toMatch(/took too long/);
});

test("a name that does not resolve asks for a mirror", async () => {
  expect((await userWith().fetch(chartAt("http://charts.invalid"))).hint).toMatch(/has no address.*fetch.mirrors/);
});

test("a damaged cache is filled again, and one that cannot be written still serves the run", async () => {
  const server = await serve(GOOD);
  const user = userWith();
  await user.fetch(chartAt(server.url));
  for (const name of readdirSync(user.home.path("cache/store-v1")))
    writeFileSync(user.home.path(`cache/store-v1/${name}`), "");
  expect(user.find(chartAt(server.url)).tree).toBeUndefined();
  expect((await user.fetch(chartAt(server.url))).version).toBe("1.0.0");
  expect((await userWith({ files: { cache: "a file" } }).fetch(chartAt(server.url))).version).toBe("1.0.0");
});

test("the environment's proxy carries the requests, except to NO_PROXY", async () => {
  const [proxy, direct] = [await serve(GOOD), await serve(GOOD)];
  const user = userWith({ env: { HTTP_PROXY: proxy.url, NO_PROXY: "direct.test" } });
  const found = await user.fetchAll([chartAt("http://charts.invalid"), chartAt(`http://direct.test:${direct.port}`)]);
  expect(found.map(({ version }) => version)).toEqual(["1.0.0", "1.0.0"]);
  expect(proxy.requests.map(({ url }) => url)).toEqual([
    "http://charts.invalid/index.yaml",
    `http://charts.invalid${ARCHIVE}`,
  ]);
});

test("a public host cannot lead to a private one, by a redirect, an index or a token realm", async () => {
  // What only the proxy can resolve counts as public.
  const inside = await serve(GOOD);
  const proxy = await serve({
    "/moved/index.yaml": answer(302, { location: `${inside.url}/index.yaml` }),
    "/index.yaml": GOOD["/index.yaml"].replace("app-1", `http://inside.test:${inside.port}/app-1`),
    "*": answer(401, { "www-authenticate": `Bearer realm="${inside.url}/token"` }),
  });
  const user = userWith({ env: { HTTP_PROXY: proxy.url, NO_PROXY: "127.0.0.1,inside.test" } });
  const urls = ["http://public.invalid/moved", "http://public.invalid", "oci://public.invalid"];
  const found = await user.fetchAll(urls.map((url) => ({ ...chartAt(url), insecure: true })));
  for (const { hint } of found) expect(hint).toMatch(/the public host public.invalid leads to the private address/);
  expect(inside.requests).toEqual([]);
});
