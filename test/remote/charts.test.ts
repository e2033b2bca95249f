import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { chartVersions } from "../../src/remote/chart-index.js";
import { answer, CHART_LAYER, chartRoutes, packedChart, serve, serveRegistry } from "./servers.js";
import { chartAt, userWith } from "./support.js";

const VERSIONS = ["1.0.0", "1.10.0", "1.2.0", "2.0.0-rc.1", "v0.9.0"].map((version) => ["app", version]);

test("a chart is missing until it is fetched, and then needs no server", async () => {
  const server = await serve(chartRoutes(["app", "1.0.0", { "templates/a.yaml": "kind: A" }]));
  const user = userWith();
  expect(user.find(chartAt(server.url))).toEqual({ hint: "Run with --fetch to download it." });
  await user.fetch(chartAt(`${server.url}/`));
  await user.fetch(chartAt(server.url));
  const { tree, version } = user.find(chartAt(server.url));
  expect([version, tree.files, tree.read("templates/a.yaml")]).toEqual([
    "1.0.0",
    ["Chart.yaml", "templates/a.yaml"],
    "kind: A",
  ]);
  expect(server.requests.map(({ path }) => path)).toEqual(["/index.yaml", "/app-1.0.0.tgz"]);
});

test("ranges resolve as Helm's do, from one download of the index", async () => {
  const server = await serve(chartRoutes(...VERSIONS));
  const ranges = ["", "1.x", ">=1.0.0, <1.5", ">=2.0.0-0", "0.9.0", "3.x"];
  const found = await userWith().fetchAll(ranges.map((range) => chartAt(server.url, range)));
  expect(found.map(({ version, hint }) => version ?? hint)).toEqual([
    ...["1.10.0", "1.10.0", "1.2.0", "2.0.0-rc.1", "v0.9.0"],
    "It was not fetched: the repository has no version 3.x of app.",
  ]);
  expect(found[0].tree).toBe(found[1].tree);
  expect(server.requests.filter(({ path }) => path === "/index.yaml")).toHaveLength(1);
});

test("a range is resolved again on each fetch, and the last answer stands without a server", async () => {
  const server = await serve(chartRoutes(["app", "1.0.0"]));
  const [user, range] = [userWith(), chartAt(server.url, "1.x")];
  await user.fetch(range);
  Object.assign(server.routes, chartRoutes(...VERSIONS));
  expect([user.find(range).version, (await user.fetch(range)).version]).toEqual(["1.0.0", "1.10.0"]);
  server.stop();
  expect((await user.fetch(range)).version).toBe("1.10.0");
});

test("an index comes compressed, and not again while its ETag stands", async () => {
  const routes = chartRoutes(...VERSIONS);
  const statuses = [];
  const index = ({ headers }, reply) => {
    statuses.push(headers["if-none-match"] === '"a"' ? 304 : 200);
    reply.writeHead(statuses.at(-1), { etag: '"a"', "content-encoding": "gzip" }).end(gzipSync(routes["/index.yaml"]));
  };
  const server = await serve({ ...routes, "/index.yaml": index });
  const user = userWith();
  await user.fetch(chartAt(server.url, "1.0.0"));
  expect([(await user.fetch(chartAt(server.url, "1.2.0"))).version, statuses]).toEqual(["1.2.0", [200, 304]]);
});

test("an index gives the same versions however it is written", () => {
  const text = chartRoutes(["ap", "7.0.0"], ...VERSIONS, ["app-two", "9.0.0"])["/index.yaml"];
  const forms = [
    text,
    text.replaceAll("\n", "\r\n"),
    text.replaceAll(/^ +/gm, "$&$&").replaceAll("- name", "-   name"),
    JSON.stringify(parse(text)),
  ];
  for (const form of forms) {
    expect(chartVersions(Buffer.from(form), "app").map(({ version }) => version)).toEqual(VERSIONS.map(([, it]) => it));
  }
});

test("only the chart's own lines of an index are parsed", () => {
  const text = `entries:\n  app:\n  - description: |\n      é\n      other:\n    urls: [a.tgz]\n    version: 1.10\n  broken: [\n`;
  expect(chartVersions(Buffer.from(text), "app")).toEqual([{ version: "1.10", url: "a.tgz" }]);
});

test("an index may point into a registry, and a mirror stands in for both", async () => {
  const registry = await serveRegistry();
  registry.push("up/app", "1.0.0", { [CHART_LAYER]: packedChart("app", "1.0.0") });
  const entries = { app: [{ version: "1.0.0", urls: ["oci://registry.example.com/charts/app:1.0.0"] }] };
  const server = await serve({ "/mirror/index.yaml": JSON.stringify({ entries }) });
  const mirrors = {
    "https://charts.example.com/": `${server.url}/mirror/`,
    "oci://registry.example.com/charts/": `oci://${registry.host}/up/`,
  };
  const user = userWith({ mirrors });
  expect((await user.fetch(chartAt("https://charts.example.com"))).tree.files).toEqual(["Chart.yaml"]);
});

test("a plain file follows a redirect", async () => {
  const server = await serve({ "/latest": answer(302, { location: "/v1" }), "/v1": "kind: A" });
  const { tree } = await userWith().fetch({ kind: "file", url: `${server.url}/latest` });
  expect(tree.read("download")).toBe("kind: A");
});
