import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { createGunzip } from "node:zlib";

const PORT = 8000;

export const urlOf = (id) => `http://127.0.0.1:${PORT}/${id}`;

/** Serves the scenarios' repositories over git's smart HTTP protocol, since Flux takes no `file://` URL. */
export function serveRepositories(directory) {
  const server = createServer((request, response) => {
    const [, id, service] = /^\/(\w+)(?:\.git)?\/(info\/refs|git-upload-pack)/.exec(request.url) ?? [];
    if (!id) return void response.writeHead(404).end();
    const advertises = service === "info/refs";
    const options = ["--stateless-rpc", ...(advertises ? ["--advertise-refs"] : [])];
    const git = spawn("git", ["upload-pack", ...options, join(directory, id)], { stdio: ["pipe", "pipe", "ignore"] });
    response.setHeader("content-type", `application/x-git-upload-pack-${advertises ? "advertisement" : "result"}`);
    if (advertises) response.write("001e# service=git-upload-pack\n0000");
    else (request.headers["content-encoding"] === "gzip" ? request.pipe(createGunzip()) : request).pipe(git.stdin);
    git.stdout.pipe(response);
  });
  return once(server.listen(PORT, "127.0.0.1"), "listening");
}
