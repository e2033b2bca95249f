import { describe, expect, onTestFinished, test, vi } from "vitest";
import { placeOf } from "../../../src/model/index.js";
import { application, configMap, deployment, kustomization, manifest } from "../../support/manifests.js";
import { graphOf, REMOTE } from "../../support/repository.js";
import { clusterSecret, objectsOf, ownerIn, reasonsOf, source, webApp } from "./support.js";

const overlay = { "web/kustomization.yaml": "namePrefix: x-\nresources: [a.yaml]\n", "web/a.yaml": deployment("a") };
const chart = { "web/Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n" };

describe("the source's type", () => {
  test.each([
    ["no block", {}, "x-a"],
    ["a zero directory block", { directory: { recurse: false, jsonnet: {} } }, "x-a"],
    ["a zero helm block", { helm: { parameters: [] } }, "x-a"],
    ["recurse", { directory: { recurse: true } }, "a"],
  ])("with %s", (_, fields, name) => {
    expect(objectsOf(ownerIn({ ...overlay, "app.yaml": webApp(fields) }))).toEqual([`Deployment/default/${name}`]);
  });

  test("a zero block counts under sources until 3.6", () => {
    const files = { ...overlay, "app.yaml": webApp({}, { sources: [source("web", { directory: {} })] }) };
    expect(objectsOf(ownerIn(files))).toEqual(["Deployment/default/a"]);
    expect(objectsOf(ownerIn(files, "web", { versions: { argocd: "3.6" } }))).toEqual(["Deployment/default/x-a"]);
  });

  test("a kustomization beats a chart, which is otherwise rendered", () => {
    expect(reasonsOf(ownerIn({ ...overlay, ...chart, "app.yaml": webApp() }))).toEqual([]);
    const owner = ownerIn({
      ...chart,
      "prod.yaml": "a: 1",
      "app.yaml": webApp({ helm: { valueFiles: ["../prod.yaml"] } }),
    });
    expect(owner.unknowns).toEqual([]);
    expect(owner.inputs.map(({ file }) => file)).toEqual(expect.arrayContaining(["prod.yaml", "web/Chart.yaml"]));
  });

  test("two blocks fail", () => {
    const owner = ownerIn({
      ...overlay,
      "app.yaml": webApp({ directory: { recurse: true }, kustomize: { namePrefix: "y-" } }),
    });
    expect(owner.failure.message).toBe("the source has both a kustomize and a directory block");
  });

  test("a missing values file fails a chart, unless it may be missing", () => {
    const failure = (helm) => ownerIn({ ...chart, "app.yaml": webApp({ helm }) }).failure?.message;
    expect(failure({ valueFiles: ["prod.yaml"] })).toBe("the values file web/prod.yaml does not exist");
    expect(failure({ valueFiles: ["prod.yaml"], ignoreMissingValueFiles: true })).toBeUndefined();
    expect(failure({ valueFiles: ["$ARGOCD_ENV_STAGE.yaml", "https://example.com/values.yaml"] })).toBeUndefined();
  });

  test("a plugin's kustomization is assumed, beside an unknown", () => {
    const owner = ownerIn({ ...overlay, "app.yaml": webApp({ plugin: {} }) });
    expect(owner).toMatchObject({ decrypts: true, objects: [{ assumed: true }], unknowns: [{ reason: "plugin" }] });
  });

  test.each([[{ fileName: "./helmfile.yaml" }], [{ find: { command: ["true"] } }]])(
    "a plugin discovers by %j",
    (discover) => {
      const plugin = manifest("argoproj.io/v1alpha1", "ConfigManagementPlugin", "helmfile", { spec: { discover } });
      const owner = ownerIn({
        "app.yaml": webApp(),
        "web/helmfile.yaml": "releases: []\n",
        "install/plugin.yaml": plugin,
      });
      expect(owner).toMatchObject({ unknowns: [{ reason: "plugin" }], sources: [{ state: "unknown" }] });
    },
  );
});

describe("kustomize overrides", () => {
  test("they replace or add to the kustomization's own", () => {
    const pod = { spec: { template: { spec: { containers: [{ name: "a", image: "nginx:1" }] } } } };
    const kustomize = {
      namePrefix: "y-",
      namespace: "shop",
      images: ["nginx=mirror:5000/nginx:2"],
      replicas: [{ name: "a", count: "3" }],
      components: ["absent"],
      ignoreMissingComponents: true,
    };
    const owner = ownerIn({ ...overlay, "web/a.yaml": deployment("a", pod), "app.yaml": webApp({ kustomize }) });
    expect(objectsOf(owner)).toEqual(["Deployment/shop/y-a"]);
    expect(owner.objects[0].manifest.spec).toMatchObject({
      replicas: 3,
      template: { spec: { containers: [{ image: "mirror:5000/nginx:2" }] } },
    });
    expect(placeOf(owner.objects[0], "metadata", "namespace").file).toBe("app.yaml");
  });

  test("override files apply in order, and only their own Application's", () => {
    const owner = ownerIn({
      ...overlay,
      "app.yaml": webApp(),
      "web/.argocd-source.yaml": "kustomize: {namePrefix: all-, nameSuffix: -z}\npath: elsewhere\n",
      "web/.argocd-source-web.yaml": "kustomize: {namePrefix: own-}\n",
      "web/.argocd-source-other.yaml": "kustomize: {namePrefix: other-}\n",
    });
    expect(objectsOf(owner)).toEqual(["Deployment/default/own-a-z"]);
  });

  test("a file above the kustomization fails only where the build options are known to forbid it", () => {
    const files = {
      "app.yaml": webApp(),
      "web/kustomization.yaml": kustomization(["../a.yaml"]),
      "a.yaml": deployment("a"),
    };
    const under = (options) =>
      ownerIn({ ...files, "values.yaml": { configs: { cm: { "kustomize.buildOptions": options } } } });
    expect(ownerIn(files).failure).toBeUndefined();
    expect(under("--load-restrictor LoadRestrictionsNone").failure).toBeUndefined();
    expect(under("--enable-helm").failure.place.file).toBe("web/kustomization.yaml");
  });
});

describe("the state of a source", () => {
  test("a missing path names a near miss, and stops the other sources", () => {
    const owner = ownerIn({ ...overlay, "app.yaml": webApp({}, { sources: [source("web"), source("Web")] }) });
    expect(owner).toMatchObject({
      objects: [],
      sources: [{ state: "rendered" }, { state: "missing", suggestion: "web" }],
    });
  });

  test("resources: [] is deliberately empty", () => {
    const owner = ownerIn({ "app.yaml": webApp(), "web/kustomization.yaml": kustomization([]) });
    expect(owner.sources).toMatchObject([{ state: "empty", deliberate: true }]);
  });

  test.each([
    [{ repoURL: "https://git.example.com/other/repo.git", path: "absent" }, "external-source"],
    [{ targetRevision: "v1.2.3", path: "absent" }, "pinned-source"],
    [{ targetRevision: "1.*" }, "pinned-source"],
    [{ targetRevision: "0a1b2c3d" }, "pinned-source"],
    [{ path: "web/${STAGE}" }, "unresolved-path"],
    [{ path: "../web" }, "outside-root"],
  ])("%j is unknown", (fields, reason) => {
    const owner = ownerIn({ ...overlay, "app.yaml": webApp(fields) });
    expect(owner).toMatchObject({ unknowns: [{ reason }], sources: [{ state: "unknown" }] });
  });

  test("a ref renders nothing, and lends its files to a remote chart", () => {
    const remote = {
      repoURL: "https://charts.example.com",
      chart: "db",
      targetRevision: "2.0.0",
      helm: { valueFiles: ["$v/db.yaml"] },
    };
    const owner = ownerIn({
      "db.yaml": "a: 1",
      "app.yaml": webApp({}, { sources: [remote, { repoURL: REMOTE, ref: "v" }] }),
    });
    expect(owner.sources).toHaveLength(1);
    expect(owner.unknowns).toMatchObject([
      { identity: "https://charts.example.com/db as default/web", paths: ["db.yaml"] },
    ]);
  });

  test("a values file that a remote chart misses fails it", () => {
    const remote = {
      repoURL: "https://charts.example.com",
      chart: "db",
      helm: { valueFiles: ["$v/db.yaml", "in-chart.yaml"] },
    };
    const owner = ownerIn({ "app.yaml": webApp({}, { sources: [remote, { repoURL: REMOTE, ref: "v" }] }) });
    expect(owner.failure.message).toBe("the values file db.yaml does not exist");
  });

  test("a directory that only a plugin could render is not empty", () => {
    expect(reasonsOf(ownerIn({ "app.yaml": webApp(), "web/main.cue": "" }))).toEqual(["plugin"]);
  });

  test("a field of the wrong type does not hide the owner", () => {
    const owner = ownerIn({
      ...overlay,
      "app.yaml": webApp({ kustomize: "x", helm: [] }, { syncPolicy: { syncOptions: 3, automated: [] } }),
    });
    expect(objectsOf(owner)).toEqual(["Deployment/default/x-a"]);
  });
});

describe("destinations", () => {
  const to = (name, destination) => application(name, "web", { destination });

  test("a cluster Secret ties a name to its server", () => {
    const apps = [
      to("a", { name: "edge" }),
      to("b", { server: "https://edge.example.com/" }),
      to("c", { name: "in-cluster" }),
      to("d", { server: "https://other.example.com" }),
    ];
    const { owners } = graphOf({ ...overlay, "apps.yaml": apps, "edge.yaml": clusterSecret("edge") });
    expect(owners.map(({ cluster }) => cluster.name)).toEqual([
      "edge",
      "edge",
      "in-cluster",
      "https://other.example.com",
    ]);
  });

  test("a name beside a server is refused", () => {
    expect(ownerIn({ ...overlay, "app.yaml": to("web", { name: "a", server: "b" }) }).failure.message).toContain(
      "both",
    );
  });
});

describe("roots", () => {
  const rootsOf = (files, settings) => graphOf(files, settings).roots.map(({ name, assumed }) => [name, assumed]);

  test("an Application that another renders is none", () => {
    const files = { ...overlay, "root.yaml": application("root", "apps"), "apps/web.yaml": webApp() };
    expect(rootsOf(files)).toEqual([["Application/argocd/root", false]]);
  });

  test("a patch that nothing lists is none", () => {
    expect(rootsOf({ "patch.yaml": { ...webApp(), spec: { source: { targetRevision: "main" } } } })).toEqual([]);
  });

  test("one that only its overlay completes is a root", () => {
    const patch = JSON.stringify([{ op: "add", path: "/spec/destination", value: { name: "prod" } }]);
    const files = {
      "base.yaml": webApp({}, { destination: undefined }),
      "kustomization.yaml": kustomization(["base.yaml"], { patches: [{ target: { kind: "Application" }, patch }] }),
    };
    expect(rootsOf(files)).toEqual([["Application/argocd/web", false]]);
  });

  test("--helm without helm ends the run", () => {
    vi.stubEnv("PATH", "");
    onTestFinished(() => vi.unstubAllEnvs());
    expect(() => rootsOf({ ...chart, "app.yaml": webApp() }, { helm: true })).toThrow("--helm needs helm");
  });

  test("the config declares one", () => {
    const root = {
      name: "prod",
      engine: "argocd",
      path: "web",
      prune: true,
      variables: {},
      place: { file: ".gitops-lint.yaml" },
    };
    const owner = ownerIn(overlay, "prod", { roots: [root] });
    expect(objectsOf(owner)).toEqual(["Deployment/x-a"]);
    expect(owner.policy.prune).toBe("automatic");
  });

  test("Helm values give roots, unless they are in another chart's format", () => {
    const values = {
      "argocd-apps": { applications: { web: webApp().spec } },
      partial: {
        applicationsets: { all: { generators: [{ list: {} }], template: { spec: { source: source("web") } } } },
      },
      extraObjects: [application("extra", "web"), configMap("a")],
      own: { applications: [{ name: "short", repoURL: REMOTE, path: "web" }] },
    };
    expect(rootsOf({ ...overlay, "values.yaml": values })).toEqual([
      ["Application/argocd/web", false],
      ["Application/argocd/extra", false],
    ]);
  });
});
