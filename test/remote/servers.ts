import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";
import { stringify } from "yaml";
import { CLEAN_ENV } from "../support/checkout.js";
import { tgz } from "../tree/tgz.js";

export const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** A server on loopback for one test. `routes` maps a path to a body or a handler, and `*` takes the rest. */
export async function serve(routes = {}, create = createServer) {
  const requests = [];
  const server = create((request, reply) => {
    const { pathname } = new URL(request.url, "http://server");
    requests.push({ method: request.method, url: request.url, path: pathname, ...request.headers });
    const route = routes[pathname] ?? routes["*"];
    if (typeof route === "function") route(request, reply, pathname);
    else reply.writeHead(route === undefined ? 404 : 200).end(route);
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const stop = () => {
    server.closeAllConnections();
    server.close();
  };
  onTestFinished(stop);
  const { port } = server.address();
  return { routes, requests, stop, port, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}` };
}

export const answer = (status, headers?, body?) => (_, reply) => reply.writeHead(status, headers).end(body);

export const basic = (login) => `Basic ${btoa(login)}`;

/** Serves `body` only to a request with this authorization. */
export const guarded = (authorization, body) => (request, reply) =>
  request.headers.authorization === authorization ? reply.end(body) : reply.writeHead(401).end();

export function packedChart(name, version, files = {}) {
  const all = { "Chart.yaml": stringify({ apiVersion: "v2", name, version }), ...files };
  return tgz(Object.fromEntries(Object.entries(all).map(([path, text]) => [`${name}/${path}`, text])));
}

/** The routes of a chart repository. Each chart is `[name, version, files]`. */
export function chartRoutes(...charts) {
  const routes = {};
  const entries = {};
  for (const [name, version, files] of charts) {
    const [file, archive] = [`${name}-${version}.tgz`, packedChart(name, version, files)];
    routes[`/${file}`] = archive;
    entries[name] = [...(entries[name] ?? []), { name, version, urls: [file], digest: sha256(archive) }];
  }
  return { ...routes, "/index.yaml": stringify({ apiVersion: "v1", entries }, { indentSeq: false }) };
}

export const CHART_LAYER = "application/vnd.cncf.helm.chart.content.v1.tar+gzip";

/** A registry that lists two tags a page. `guard` may answer a request itself, and then returns true. */
export async function serveRegistry(guard?) {
  const stored = new Map();
  const handle = (request, reply, path) => {
    if (guard?.(request, reply, path)) return;
    if (!path.endsWith("/tags/list")) {
      const { body, digest } = stored.get(path) ?? {};
      reply.writeHead(body ? 200 : 404, body && { "docker-content-digest": digest }).end(body);
      return;
    }
    const prefix = path.replace("tags/list", "manifests/");
    const last = new URL(request.url, "http://server").searchParams.get("last") ?? "";
    const names = [...stored.keys()].filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
    const rest = names.filter((tag) => !tag.includes(":") && tag > last).sort();
    const headers = rest.length > 2 ? { link: `<${path}?last=${rest[1]}>; rel="next"` } : {};
    reply.writeHead(200, headers).end(JSON.stringify({ tags: rest.slice(0, 2) }));
  };
  const put = (paths, body) => {
    const digest = `sha256:${sha256(body)}`;
    for (const path of paths(digest)) stored.set(path, { body, digest });
    return digest;
  };
  /** `layers` maps media types to archives. Gives the manifest's digest. */
  const push = (name, tag, layers) => {
    const listed = Object.entries(layers).map(([mediaType, body]) => ({
      mediaType,
      digest: put((digest) => [`/v2/${name}/blobs/${digest}`], body),
    }));
    return put(
      (digest) => [tag, digest].map((it) => `/v2/${name}/manifests/${it}`),
      JSON.stringify({ layers: listed }),
    );
  };
  return { ...(await serve({ "*": handle })), push, stored };
}

/** A handler that gives the repositories under a directory through `git http-backend`. */
export const gitBackend = (root) => (request, reply, path) => {
  const env = {
    ...CLEAN_ENV,
    GIT_PROJECT_ROOT: root,
    GIT_HTTP_EXPORT_ALL: "1",
    GIT_PROTOCOL: request.headers["git-protocol"],
    PATH_INFO: path,
    QUERY_STRING: request.url.split("?")[1] ?? "",
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers["content-type"],
    HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
  };
  const backend = spawn("git", ["http-backend"], { env, stdio: ["pipe", "pipe", "ignore"] });
  request.pipe(backend.stdin).on("error", () => undefined);
  backend.stdout.toArray().then((chunks) => {
    const output = Buffer.concat(chunks);
    const end = output.indexOf("\r\n\r\n");
    const lines = output.toString("latin1", 0, end).split("\r\n");
    const { Status = "200", ...headers } = Object.fromEntries(lines.map((line) => line.split(": ")));
    reply.writeHead(Number.parseInt(Status, 10), headers).end(output.subarray(end + 4));
  });
};
