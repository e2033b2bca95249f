import { expect, test } from "vitest";
import { formatGraph } from "../../src/report/graph/index.js";
import { normaliseUrl } from "../../src/util/index.js";
import { applicationSet, git } from "../engines/argocd/support.js";
import { application, deployment } from "../support/manifests.js";
import { entriesOf, findingsOf, graphOf, planOf, REMOTE } from "../support/repository.js";

const MIRROR = "http://gitea.internal:3000/ops/fleet";
const from = (repoURL, name, path, targetRevision = "HEAD") =>
  application(name, path, { source: { repoURL, path, targetRevision } });
const states = (files, settings = {}) =>
  Object.fromEntries(
    graphOf(files, settings).owners.map(({ id, sources, unknowns }) => [
      id.name,
      unknowns[0]?.reason ?? sources[0].state,
    ]),
  );
const web = { "apps/web/web.yaml": deployment("web"), "apps/api/api.yaml": deployment("api") };

test.each([
  "git@git.example.com:Platform/fleet.git",
  "ssh://git@git.example.com:2222/platform/fleet",
  "https://user:token@git.example.com/platform/fleet.git/",
])("%s is the same address", (url) => {
  expect(normaliseUrl(url)).toBe("git.example.com/platform/fleet");
});

test("a mirror is this repository if most of its paths hold manifests here", () => {
  const argo = [from(MIRROR, "web", "apps/web"), from(MIRROR, "api", "apps/api"), from(MIRROR, "typo", "apps/wbe")];
  expect(states({ ...web, "argo.yaml": argo })).toEqual({ web: "rendered", api: "rendered", typo: "missing" });
});

test("a source with little evidence is external, and its paths are not missing", () => {
  const argo = [from(MIRROR, "web", "apps/web"), from(MIRROR, "a", "x/a"), from(MIRROR, "b", "x/b")];
  expect(new Set(Object.values(states({ ...web, "argo.yaml": argo })))).toEqual(new Set(["external-source"]));
});

test("one common name, or the top, proves nothing beside a source that is known", () => {
  const argo = [application("web", "apps/web"), from(MIRROR, "vendor", "apps"), from(`${MIRROR}-2`, "top", ".")];
  expect(states({ ...web, "argo.yaml": argo })).toEqual({
    web: "rendered",
    vendor: "external-source",
    top: "external-source",
  });
});

test.each([
  ["is named after this one", REMOTE.replace("fleet", "fleet-private"), ["apps/web", "apps/api", "apps/db"]],
  ["is asked only what this one is asked", MIRROR, ["apps/web", "apps/api"]],
])("a repository with the same layout is external if it %s", (_, url, paths) => {
  const argo = [
    application("web", "apps/web"),
    application("api", "apps/api"),
    ...paths.map((path, index) => from(url, `p${index}`, path)),
  ];
  const files = { ...web, "apps/db/db.yaml": deployment("db"), "argo.yaml": argo };
  expect(states(files)).toMatchObject({ web: "rendered", p0: "external-source", p1: "external-source" });
});

test("a git source whose paths fit only a subdirectory is external beside a source that is known", () => {
  const argo = [application("web", "apps/web"), from(MIRROR, "a", "overlays/a"), from(MIRROR, "b", "overlays/b")];
  const files = {
    ...web,
    "argo/all.yaml": argo,
    "argo/overlays/a/a.yaml": deployment("a"),
    "argo/overlays/b/b.yaml": deployment("b"),
  };
  expect(states(files)).toEqual({ web: "rendered", a: "external-source", b: "external-source" });
});

test("the config decides before the remote and the evidence", () => {
  const files = { ...web, "argo.yaml": [application("web", "apps/web"), from(MIRROR, "api", "api")] };
  const sources = [
    { url: REMOTE, external: true },
    { url: MIRROR, path: "apps" },
  ];
  expect(states(files, { sources })).toEqual({ web: "external-source", api: "rendered" });
});

test("another branch does not follow the change, unless the repository is deployed from it", () => {
  const develop = from(REMOTE, "api", "apps/api", "develop");
  expect(states({ ...web, "argo.yaml": [application("web", "apps/web"), develop] }).api).toBe("pinned-source");
  expect(states({ ...web, "argo.yaml": develop }).api).toBe("rendered");
});

test("a source stays this repository when a change removes the evidence", () => {
  const result = planOf({ ...web, "argo.yaml": from(MIRROR, "web", "apps/web") }, { "apps/web/web.yaml": null });
  expect(findingsOf(result)).toEqual([expect.stringMatching(/^error missing-path argo.yaml/)]);
  expect(entriesOf(result)).toEqual([]);
});

test("a lone other branch is not this one if its paths are not here", () => {
  expect(states({ ...web, "argo.yaml": from(REMOTE, "team", "team/app", "tenant") }).team).toBe("pinned-source");
});

test.each([
  ["has this one's name", MIRROR, "rendered"],
  ["has another name", "ssh://git@git.partner.example/other/ops.git", "external-source"],
])("beside a source that is known, one path that fits counts by whether the repository %s", (_, url, state) => {
  expect(states({ ...web, "argo.yaml": [application("all", "apps"), from(url, "web", "apps/web")] }).web).toBe(state);
});

test.each([
  ["fleet", "rendered"],
  ["addons", "external-source"],
])("one path that fits below the directory %s counts only if that has the repository's name", (top, state) => {
  const files = {
    [`${top}/argo.yaml`]: from(MIRROR, "web", "apps/web"),
    [`${top}/apps/web/a.yaml`]: deployment("web"),
  };
  expect(states(files).web).toBe(state);
});

test("a fork's own branch does not follow the change, beside a source that is known", () => {
  const fork = (name) => from("https://git.example.com/trial/fleet.git", name, `apps/${name}`, "trial");
  const files = { ...web, "shop/shop.yaml": deployment("shop") };
  expect(states({ ...files, "argo.yaml": [application("shop", "shop"), fork("web"), fork("api")] })).toEqual({
    shop: "rendered",
    web: "pinned-source",
    api: "pinned-source",
  });
});

test("a mirror follows the branch that a known source is asked for", () => {
  const argo = [
    from(REMOTE, "shop", "shop", "develop"),
    from(MIRROR, "web", "apps/web", "develop"),
    from(MIRROR, "api", "apps/api", "develop"),
  ];
  const files = { ...web, "shop/shop.yaml": deployment("shop"), "argo.yaml": argo };
  expect(states(files)).toEqual({ shop: "rendered", web: "rendered", api: "rendered" });
});

test("a source does not stop following because a change adds a known one", () => {
  const argo = [from(MIRROR, "web", "apps/web", "develop"), from(MIRROR, "api", "apps/api", "develop")];
  const edits = { "shop/shop.yaml": deployment("shop"), "shop.yaml": application("shop", "shop") };
  expect(entriesOf(planOf({ ...web, "argo.yaml": argo }, edits))).toEqual([]);
});

test("a tenant with the same overlays as the folders that declare it is external", () => {
  const tenant = (overlay) => from("https://git.example.com/team/tenant.git", overlay, `overlays/${overlay}`);
  const files = {
    "argo.yaml": application("web", "apps/web"),
    "overlays/dev/tenant.yaml": tenant("dev"),
    "overlays/prod/tenant.yaml": tenant("prod"),
  };
  expect(states({ ...web, ...files })).toEqual({ web: "rendered", dev: "external-source", prod: "external-source" });
});

test.each([
  ["a fork", "git@git.example.com:me/fleet.git", ["set", "docs", "scripts", "web"]],
  ["another repository", "git@git.example.com:me/notes.git", ["set"]],
])("a git generator that lists the top, in a clone of %s", (_, remote, owners) => {
  const files = {
    "set.yaml": applicationSet([git({ directories: [{ path: "*" }] })], { name: "{{path}}", path: "{{path}}" }),
    "web/web.yaml": deployment("web"),
    "docs/index.md": "",
    "scripts/setup.sh": "",
  };
  expect(graphOf(files, { remotes: [remote] }).owners.map(({ id }) => id.name)).toEqual(owners);
});

test("graph gives the reason for each source, and no credentials", () => {
  const sibling = REMOTE.replace("fleet", "fleet-private");
  const argo = [
    application("shop", "shop"),
    from(MIRROR, "web", "apps/web"),
    from(MIRROR, "api", "apps/api"),
    from(sibling, "private", "apps/web"),
    from("https://me:hunter2@git.example.com/vendor/tool", "tool", "deploy"),
  ];
  const graph = graphOf({ ...web, "shop/shop.yaml": deployment("shop"), "argo.yaml": argo });
  const [json, text] = [formatGraph(graph, "json"), formatGraph(graph, "tree")];
  expect(JSON.parse(json).sources).toEqual(
    expect.arrayContaining([
      { url: MIRROR, directory: ".", reason: "2 of its 2 paths hold manifests here" },
      { url: sibling, directory: null, reason: "it is named as a sibling of this repository" },
      { url: REMOTE, directory: ".", reason: "it is a git remote" },
      { url: expect.stringMatching(/vendor\/tool$/), directory: null, reason: expect.stringContaining("too few") },
    ]),
  );
  expect(text).toContain(`${REMOTE}  this repository: it is a git remote`);
  expect(JSON.stringify(JSON.parse(json).sources) + text.slice(text.indexOf("Sources"))).not.toContain("hunter2");
});
