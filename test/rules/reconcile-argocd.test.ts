import { describe, expect, test } from "vitest";
import { annotated, application, configMap, deployment, manifest } from "../support/manifests.js";
import { lintFiles, REMOTE } from "../support/repository.js";

const severities = (rule, files) => lintFiles(files, { only: [rule] }).findings.map(({ severity }) => severity);
const LOCAL = "https://kubernetes.default.svc";

describe("argocd-project-denies", () => {
  const project = (spec) =>
    manifest("argoproj.io/v1alpha1", "AppProject", "argocd/shop", {
      spec: { sourceRepos: ["*"], destinations: [{ server: "*", namespace: "*" }], ...spec },
    });
  const files = (spec, file = "argocd/project.yaml") => ({
    "root.yaml": application("root", "argocd"),
    "argocd/shop.yaml": application("shop", "shop", { project: "shop" }),
    "shop/all.yaml": configMap("a"),
    [file]: project(spec),
  });
  const DENIED = { sourceRepos: ["https://git.example.com/other/*"] };

  test.each([
    ["another repository", DENIED, ["error"]],
    ["a star that would have to cross a slash", { sourceRepos: ["https://git.example.com/*"] }, ["error"]],
    ["two stars", { sourceRepos: ["https://GIT.example.com/**"] }, []],
    ["a denied repository", { sourceRepos: ["*", `!${REMOTE}`] }, ["error"]],
    ["no destinations", { destinations: [] }, ["error"]],
    ["another server", { destinations: [{ server: "https://edge.example.com", namespace: "*" }] }, ["error"]],
    ["a name that may be the server's", { destinations: [{ name: "hub", namespace: "*" }] }, []],
    [
      "a denied namespace",
      {
        destinations: [
          { server: "*", namespace: "*" },
          { server: LOCAL, namespace: "!default" },
        ],
      },
      ["error"],
    ],
    ["another denied namespace", { destinations: [{ server: LOCAL, namespace: "!kube-system" }] }, []],
    ["a variable", { destinations: [{ server: LOCAL, namespace: "${TEAM}" }] }, []],
  ])("with %s", (_, spec, expected) => {
    expect(severities("argocd-project-denies", files(spec))).toEqual(expected);
  });

  test("is a warning if no owner applies the project, and then only if that lies with the root", () => {
    expect(severities("argocd-project-denies", files(DENIED, "project.yaml"))).toEqual(["warning"]);
    expect(severities("argocd-project-denies", files(DENIED, "old/project.yaml"))).toEqual([]);
  });

  test.each([
    ["shop", []],
    ["other", ["error"]],
  ])("counts a repository that is scoped to the project %s", (name, expected) => {
    const metadata = { labels: { "argocd.argoproj.io/secret-type": "repository" } };
    const secret = manifest("v1", "Secret", "argocd/repo", { metadata, stringData: { url: REMOTE, project: name } });
    expect(severities("argocd-project-denies", { ...files(DENIED), "argocd/repo.yaml": secret })).toEqual(expected);
  });
});

describe("argocd-duplicate-object", () => {
  const files = {
    "a/one.yaml": configMap("settings", { a: "1" }),
    "b/two.yaml": configMap("default/settings", { a: "2" }),
  };
  const source = (path, fields = {}) => ({ repoURL: REMOTE, path, ...fields });

  test.each([
    ["one source", { source: source(".", { directory: { recurse: true, exclude: "app.yaml" } }) }, ["error"]],
    ["two sources", { source: undefined, sources: [source("a"), source("b")] }, []],
  ])("with the copies in %s", (_, spec, expected) => {
    expect(severities("argocd-duplicate-object", { ...files, "app.yaml": application("shop", "", spec) })).toEqual(
      expected,
    );
  });
});

describe("argocd-sync-order", () => {
  const web = deployment("web", {
    spec: { template: { spec: { containers: [{ envFrom: [{ secretRef: { name: "db" } }] }] } } },
  });
  const secret = manifest("v1", "Secret", "db");
  const wave = (object, number) => annotated(object, { "argocd.argoproj.io/sync-wave": number });

  test.each([
    ["a later wave", [web, wave(secret, "1")], ["warning"]],
    ["the same wave", [wave(web, "1"), wave(secret, "1")], []],
    [
      "a later ExternalSecret",
      [web, wave(manifest("external-secrets.io/v1", "ExternalSecret", "db"), "1")],
      ["warning"],
    ],
    ["a Helm hook that runs first", [annotated(web, { "helm.sh/hook": "pre-upgrade" }), secret], ["warning"]],
    ["a hook that runs on deletion", [annotated(web, { "helm.sh/hook": "pre-delete" }), wave(secret, "1")], []],
  ])("with %s", (_, objects, expected) => {
    const files = { "app.yaml": application("shop", "shop"), "shop/all.yaml": objects };
    expect(severities("argocd-sync-order", files)).toEqual(expected);
  });
});

test.each([
  ["demo", "warning"],
  ["live", "error"],
])("a stale Application in the folder %s is a %s", (folder, severity) => {
  const files = {
    "shop.yaml": application("shop", "shop"),
    "shop/a.yaml": configMap("a"),
    [`${folder}/wiki.yaml`]: application("wiki", "gone"),
  };
  expect(severities("missing-path", files)).toEqual([severity]);
});
