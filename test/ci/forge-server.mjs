// A stand-in for the comments of GitHub's REST API and the notes of GitLab's. It runs as a process of its own, since
// the tests wait for the job. Its state is a JSON file, which it reads and writes with each request.
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const [file] = process.argv.slice(2);
const COMMENTS = /^\/(?:repos\/acme\/fleet\/issues\/7\/comments|projects\/3\/merge_requests\/7\/notes)$/;
const COMMENT = /^\/(?:repos\/acme\/fleet\/issues\/comments|projects\/3\/merge_requests\/7\/notes)\/(\d+)$/;

function answer(state, { method, headers }, url, sent) {
  const { pathname, searchParams } = url;
  if (![headers.authorization, `Bearer ${headers["private-token"]}`].includes("Bearer job-token")) return [401];
  if (method !== "GET" && state.readOnly) return [403, { message: "Resource not accessible by integration" }];
  if (method === "GET" && pathname in state.resources) return [200, state.resources[pathname]];
  if (method === "GET" && COMMENTS.test(pathname)) {
    const [page, size] = [Number(searchParams.get("page") ?? 1), Math.min(100, searchParams.get("per_page") ?? 30)];
    searchParams.set("page", page + 1);
    const more = state.comments.length > page * size && { link: `<${url}>; rel="next"`, "x-next-page": page + 1 };
    return [200, state.comments.slice((page - 1) * size, page * size), more || {}];
  }
  if (sent?.body.length > 65_536) return [422];
  if (method === "POST" && COMMENTS.test(pathname)) {
    state.comments.push({ id: state.comments.length + 1, user: { type: "Bot" }, author: { id: 1 }, ...sent });
    return [201, state.comments.at(-1)];
  }
  const comment = state.comments.find(({ id }) => id === Number(COMMENT.exec(pathname)?.[1]));
  const edits = method === (pathname.startsWith("/repos") ? "PATCH" : "PUT");
  return comment && edits ? [200, Object.assign(comment, sent)] : [404];
}

const server = createServer(async (request, reply) => {
  const [state, sent] = [JSON.parse(readFileSync(file, "utf8")), await text(request)];
  const url = new URL(request.url, `http://${request.headers.host}`);
  const [status, body = {}, headers] = answer(state, request, url, sent ? JSON.parse(sent) : undefined);
  writeFileSync(file, JSON.stringify(state));
  reply.writeHead(status, headers).end(JSON.stringify(body));
}).listen(0, "127.0.0.1", () => console.log(server.address().port));
