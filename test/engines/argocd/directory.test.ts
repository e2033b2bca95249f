import { describe, expect, test } from "vitest";
import { configMap, deployment } from "../../support/manifests.js";
import { contentOf } from "../../support/repository.js";
import { objectsOf, ownerIn, reasonsOf, webApp } from "./support.js";

const scan = (files, directory = undefined) => ownerIn({ "app.yaml": webApp({ directory }), ...files });
const names = (owner) => owner.objects.map(({ id }) => id.name);

describe("which files are read", () => {
  const files = {
    "web/.a.yaml": configMap("a"),
    "web/b.json": JSON.stringify(configMap("b")),
    "web/README.md": "kind: Secret",
    "web/sub/c.yml": configMap("c"),
  };

  test.each([
    [undefined, ["a", "b"]],
    [{ recurse: true }, ["a", "b", "c"]],
    [{ recurse: true, include: "*.yml" }, ["c"]],
    [{ recurse: true, exclude: "{sub/*,b.json}" }, ["a"]],
    [{ include: "b.json", exclude: "*.json" }, []],
  ])("under %j", (directory, expected) => {
    expect(names(scan(files, directory))).toEqual(expected);
  });

  test("the skip marker leaves a file out, from 3.1", () => {
    const marked = {
      "app.yaml": webApp(),
      "web/a.yaml": `# +argocd:skip-file-rendering\n${contentOf(configMap("a"))}`,
    };
    expect(names(ownerIn(marked))).toEqual([]);
    expect(names(ownerIn(marked, "web", { versions: { argocd: "3.0" } }))).toEqual(["a"]);
  });

  test("a symlink to a file is followed, and one to a directory is not", () => {
    const linked = {
      "lib/a.yaml": configMap("a"),
      "web/a.yaml": { symlink: "../lib/a.yaml" },
      "lib/b.yaml": configMap("b"),
    };
    expect(names(scan({ ...linked, "web/more": { symlink: "../lib" } }, { recurse: true }))).toEqual(["a"]);
  });

  test("a symlink out of the repository and jsonnet are unknowns", () => {
    const owner = scan({ "web/a.yaml": { symlink: "../../a.yaml" }, "web/b.jsonnet": "{}" });
    expect(reasonsOf(owner)).toEqual(["outside-root", "jsonnet"]);
    expect(owner.sources[0].state).toBe("unknown");
  });

  test("an extension in capitals is dropped", () => {
    expect(scan({ "web/a.YAML": configMap("a") }).dropped).toMatchObject([
      { cause: "extension", suggestion: "a.yaml" },
    ]);
  });
});

describe("what a file gives", () => {
  test("lists are expanded, and the destination gives the namespace", () => {
    const items = { apiVersion: "v1", kind: "List", items: [deployment("a"), deployment("other/b")] };
    expect(objectsOf(scan({ "web/all.yaml": items }))).toEqual(["Deployment/default/a", "Deployment/other/b"]);
  });

  test("YAML that is no manifest is ignored", () => {
    const owner = scan({ "web/values.yaml": "replicas: 2\n", "web/notes.yaml": "a: [\n" });
    expect(owner).toMatchObject({ failure: undefined, dropped: [], sources: [{ state: "empty" }] });
  });

  test("a manifest with a mistyped kind is dropped in silence", () => {
    const owner = scan({ "web/a.yaml": "apiVersion: v1\nKind: ConfigMap\nmetadata: {name: a}\n" });
    expect(owner).toMatchObject({ failure: undefined, dropped: [{ cause: "broken-file", name: "web/a.yaml" }] });
  });

  test.each([
    ["a broken manifest", "a.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: [\n", "does not parse"],
    ["a stray document after an object", "a.yaml", "kind: ConfigMap\n---\nreplicas: 2\n", "no kind"],
    ["a syntax error after an object", "a.yaml", "kind: ConfigMap\n---\na: b: c\n", "does not parse"],
    ["JSON with no kind", "a.json", '{"title": "dashboard"}', "no kind"],
    ["an object with no name", "a.yaml", "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\n", "no name"],
  ])("%s fails the source", (_, file, text, message) => {
    const owner = scan({ [`web/${file}`]: text, "web/b.yaml": configMap("b") });
    expect(owner.failure.message).toContain(message);
    expect(owner).toMatchObject({ objects: [], sources: [{ state: "failed" }] });
  });

  test("an object with only a generateName keeps the source from being empty", () => {
    const job = { apiVersion: "batch/v1", kind: "Job", metadata: { generateName: "migrate-" } };
    expect(scan({ "web/job.yaml": job }).sources[0].state).toBe("rendered");
  });
});
