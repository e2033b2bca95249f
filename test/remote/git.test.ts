import { randomBytes } from "node:crypto";
import { chmodSync, existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import { expect, test } from "vitest";
import { repositoryWith } from "../support/checkout.js";
import { answer, basic, gitBackend, serve } from "./servers.js";
import { userWith } from "./support.js";

/** A repository whose file `at` names the revision. */
async function upstream(wrap = (handler) => handler) {
  const repository = repositoryWith({ at: "first" });
  const first = repository.git("rev-parse", "HEAD");
  for (const tag of ["v1.0.0", "v1.1.0", "v2.0.0"]) {
    repository.commit({ at: tag });
    repository.git("tag", "--annotate", "--message", tag, tag);
  }
  repository.git("branch", "stable");
  repository.commit({ at: "main" });
  const [root, name] = [dirname(repository.directory), basename(repository.directory)];
  const backend = wrap(gitBackend(repository.directory));
  const server = await serve({ "*": (request, reply, path) => backend(request, reply, path.replace("/fleet", "")) });
  return { repository, first, root, name, server, url: `${server.url}/fleet` };
}
const at = ({ tree, hint }) => tree?.read("at") ?? hint;
const gitAt = (url, ref = {}) => ({ kind: "git", url, ...ref });

test("a repository is read at a branch, a tag, a range or a commit", async () => {
  const { url, first } = await upstream();
  const refs = [
    [{}, "main"],
    [{ branch: "stable" }, "v2.0.0"],
    [{ branch: "stable", tag: "v1.0.0" }, "v1.0.0"],
    [{ tag: "v1.0.0", semver: "1.x" }, "v1.1.0"],
    [{ tag: "v1.0.0", commit: first }, "first"],
    ...[
      ["stable", "v2.0.0"],
      ["refs/tags/v1.0.0", "v1.0.0"],
      ["1.*", "v1.1.0"],
      [first.slice(0, 8), "first"],
    ].map(([revision, text]) => [{ revision }, text]),
    [{ tag: "--upload-pack=x" }, "It was not fetched: the repository has nothing that matches --upload-pack=x."],
    [{ commit: "0".repeat(39) + 1 }, `It was not fetched: the repository has no commit ${"0".repeat(39)}1.`],
  ];
  expect((await userWith().fetchAll(refs.map(([ref]) => gitAt(url, ref)))).map(at)).toEqual(
    refs.map(([, text]) => text),
  );
});

test("a branch is followed on each fetch, and stands without a server", async () => {
  const { url, repository, server } = await upstream();
  const user = userWith();
  await user.fetch(gitAt(url));
  const revision = repository.commit({ at: "moved" });
  expect([at(user.find(gitAt(url))), await user.fetch(gitAt(url))]).toMatchObject(["main", { revision }]);
  server.stop();
  expect(at(await user.fetch(gitAt(url)))).toBe("moved");
});

test("files come as they were committed, a submodule stays one, and no hook runs", async () => {
  const { url, repository, first } = await upstream();
  repository.stage({ ".gitattributes": "at export-ignore eol=crlf", link: { symlink: "at" } });
  repository.git("update-index", "--add", "--cacheinfo", `160000,${first},vendor`);
  repository.git("commit", "--message", "Link");
  const hook = '#!/bin/sh\ntouch "$HOME/ran"\n';
  const user = userWith({
    files: { ".gitconfig": "[core]\nhooksPath = ~/hooks", "hooks/reference-transaction": hook },
  });
  chmodSync(user.home.path("hooks/reference-transaction"), 0o755);
  await user.fetch(gitAt(url));
  const { tree } = user.find(gitAt(url));
  expect([tree.read("at"), tree.resolve("link"), tree.kind("vendor/a")]).toEqual(["main", "at", "submodule"]);
  expect(tree.id("at")).toBe(repository.git("rev-parse", "HEAD:at"));
  expect(existsSync(user.home.path("ran"))).toBe(false);
});

test("a directory is read only through the user's own insteadOf", async () => {
  const { root, name } = await upstream();
  const user = userWith({ files: { ".gitconfig": `[url "file://${root}/"]\ninsteadOf = https://git.invalid/` } });
  const found = await user.fetchAll([gitAt(`https://git.invalid/${name}`), gitAt(`file://${root}/${name}`)]);
  expect(found.map(at)).toEqual(["main", "It was not fetched: its URL is not valid."]);
});

test("ssh is the user's own command, told not to ask", async () => {
  const { repository } = await upstream();
  const ssh = '#!/bin/sh\necho "$@" > "$HOME/arguments"\nfor last; do :; done\nexec sh -c "$last"\n';
  const user = userWith({ files: { "bin/ssh": ssh } });
  chmodSync(user.home.path("bin/ssh"), 0o755);
  expect(at(await user.fetch(gitAt(`git@git.invalid:${repository.directory}`)))).toBe("main");
  expect(user.home.read("arguments")).toContain("-oBatchMode=yes");
});

test("a private repository takes git's own credentials, and never asks for any", async () => {
  const guard = (backend) => (request, reply, path) =>
    request.headers.authorization === basic("me:sesame")
      ? backend(request, reply, path)
      : reply.writeHead(401, { "www-authenticate": 'Basic realm="git"' }).end();
  const { url, server } = await upstream(guard);
  expect(at(await userWith().fetch(gitAt(url)))).toMatch(/refused access. If it is private/);
  const stored = `http://me:sesame@${server.host}\n`;
  const user = userWith({ files: { ".gitconfig": "[credential]\nhelper = store", ".git-credentials": stored } });
  expect(at(await user.fetch(gitAt(url.replace("//", "//me:wrong@"))))).toMatch(/^(?!.*wrong).*refused access/);
  expect(at(await user.fetch(gitAt(url)))).toBe("main");
});

test("git contacts the address that was checked, follows a rename and outlasts a 503", async () => {
  let failures = 1;
  const { server } = await upstream(
    (backend) =>
      (...call) =>
        (failures-- > 0 ? answer(503) : backend)(...call),
  );
  server.routes["/old/info/refs"] = answer(301, { location: "/fleet/info/refs?service=git-upload-pack" });
  expect(at(await userWith().fetch(gitAt(`http://git.test:${server.port}/old`)))).toBe("main");
  failures = 1;
  expect(at(await userWith().fetch(gitAt(`${server.url}/fleet`)))).toBe("main");
});

test("plain HTTP to another machine, a hanging server and a huge repository give their reasons", async () => {
  const { url, repository } = await upstream();
  repository.commit({ noise: randomBytes(50_000).toString("hex") });
  const hanging = await serve({ "*": () => undefined });
  expect(at(await userWith().fetch(gitAt("http://git.invalid/fleet")))).toMatch(/only fetched over https and ssh/);
  expect(at(await userWith({ limits: { silenceMs: 1000 } }).fetch(gitAt(hanging.url)))).toMatch(
    /did not answer in time/,
  );
  expect(at(await userWith({ limits: { downloadBytes: 10_000 } }).fetch(gitAt(url)))).toMatch(/over the limit/);
});
