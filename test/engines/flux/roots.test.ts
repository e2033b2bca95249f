import { describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { placeOf } from "../../../src/model/index.js";
import {
  bootstrap,
  configMap,
  deployment,
  fluxKustomization,
  helmRelease,
  kustomization,
  manifest,
} from "../../support/manifests.js";
import { graphOf, REMOTE } from "../../support/repository.js";
import { errorsOf, generated, namesIn, ownerIn, source } from "./support.js";

const rootsOf = (files, settings = {}) =>
  graphOf(files, settings).roots.map(({ root, home, id }) => `${root.kind} ${id.name}@${home.name}`);

const repository = source("GitRepository", "flux-system", { url: REMOTE });
const web = deployment("shop/web");
const sync = { kind: "GitRepository", url: REMOTE, ref: "refs/heads/main", path: "clusters/prod" };
const instance = (spec) => manifest("fluxcd.controlplane.io/v1", "FluxInstance", "flux-system/flux", { spec });
const prod = { "clusters/prod/apps.yaml": fluxKustomization("apps", "./apps"), "apps/web.yaml": web };
const addDecryption = {
  target: { kind: "Kustomization" },
  patch: "- {op: add, path: /spec/decryption, value: {provider: sops}}",
};

describe("bootstrap", () => {
  it("makes each bootstrap directory a cluster", () => {
    expect(rootsOf({ ...bootstrap("clusters/prod"), ...bootstrap("clusters/test") })).toEqual([
      "bootstrap flux-system@clusters/prod",
      "bootstrap flux-system@clusters/test",
    ]);
  });

  it("prefers the sync file that the path leads to over a stray copy", () => {
    const files = bootstrap();
    const copy = { "attic/flux-system/gotk-sync.yaml": files["clusters/prod/flux-system/gotk-sync.yaml"] };
    expect(graphOf({ ...copy, ...files }).roots.map(({ resource }) => resource.origin.place.file)).toEqual([
      "clusters/prod/flux-system/gotk-sync.yaml",
    ]);
  });

  it("resolves the paths of a vendored repository from its own top", () => {
    const files = Object.entries({ ...bootstrap(), ...prod }).map(([path, file]) => [`examples/one/${path}`, file]);
    expect(namesIn(ownerIn(graphOf(Object.fromEntries(files), { remotes: [] }), "apps"))).toEqual([
      "Deployment/shop/web",
    ]);
  });

  it("fills in a stub, named after its directory and with the patches beside it", () => {
    const [root] = graphOf({
      "clusters/prod/ops/gotk-sync.yaml": "# Written by the first bootstrap.\n",
      "clusters/prod/ops/kustomization.yaml": kustomization(["gotk-sync.yaml"], { patches: [addDecryption] }),
      "clusters/prod/web.yaml": web,
    }).roots;
    expect([root.root.kind, root.name, root.policy.prune, root.decrypts]).toEqual([
      "stub",
      "Kustomization/ops/ops",
      "automatic",
      true,
    ]);
    expect(namesIn(root)).toEqual(["Deployment/shop/web"]);
  });

  it("keeps the root of a sync file that no longer parses, so that the break is seen", () => {
    const files = generated();
    files["clusters/prod/flux-system/gotk-sync.yaml"] += "spec: [\n";
    expect(graphOf(files).roots[0].failure.place.file).toBe("clusters/prod/flux-system/gotk-sync.yaml");
  });
});

describe("a Kustomization that builds itself", () => {
  const shared = {
    "base/root.yaml": [repository, fluxKustomization("flux-system", "./clusters/${STAGE}")],
    "base/kustomization.yaml": kustomization(["root.yaml"]),
  };
  const overlay = (stage, more = []) =>
    kustomization(["../../base", ...more], {
      patches: [
        {
          target: { kind: "Kustomization" },
          patch: `- {op: add, path: /spec/postBuild, value: {substitute: {STAGE: ${stage}}}}`,
        },
      ],
    });

  it("is a root, once for each overlay that gives it a path", () => {
    const files = {
      ...shared,
      "clusters/a/kustomization.yaml": overlay("a"),
      "clusters/b/kustomization.yaml": overlay("b"),
    };
    expect(rootsOf(files)).toEqual(["self flux-system@clusters/a", "self flux-system@clusters/b"]);
  });

  it("is assumed at its overlay's directory if that overlay is broken", () => {
    const [root] = graphOf({ ...shared, "clusters/a/kustomization.yaml": overlay("a", ["gone.yaml"]) }).roots;
    expect([root.home.name, root.assumed, root.failure.place.file]).toEqual([
      "clusters/a",
      true,
      "clusters/a/kustomization.yaml",
    ]);
  });

  it("is a child if another Kustomization builds it, however deep", () => {
    const files = { ...bootstrap(), ...prod, "apps/shop/ks.yaml": fluxKustomization("shop", "./apps/shop") };
    expect(rootsOf(files)).toEqual(["bootstrap flux-system@clusters/prod"]);
  });

  it("is not a root beside bootstrap's on the same path", () => {
    const files = { ...bootstrap(), "clusters/prod/again.yaml": fluxKustomization("again", "./clusters/prod") };
    expect(rootsOf(files)).toEqual(["bootstrap flux-system@clusters/prod"]);
  });

  it("is not taken from the top of another repository", () => {
    const vendor = source("GitRepository", "vendor", { url: "https://git.example.com/vendor/stack" });
    const files = {
      "vendor.yaml": [
        vendor,
        fluxKustomization("vendor", "./", { sourceRef: { kind: "GitRepository", name: "vendor" } }),
      ],
    };
    expect(rootsOf(files)).toEqual(["fallback vendor@in-cluster"]);
  });
});

describe("loose Kustomizations of different names", () => {
  const twoUnder = (top) => ({
    [`${top}/east/apps.yaml`]: fluxKustomization("east-apps", "./apps"),
    [`${top}/west/apps.yaml`]: fluxKustomization("west-apps", "./apps"),
    "apps/web.yaml": web,
  });

  it("are on a cluster for each directory under clusters/", () => {
    const files = twoUnder("clusters");
    expect(rootsOf(files)).toEqual(["fallback east-apps@clusters/east", "fallback west-apps@clusters/west"]);
    expect(errorsOf(files)).toEqual([]);
  });

  it("share a cluster anywhere else", () => {
    expect(rootsOf(twoUnder("teams"))).toEqual(["fallback east-apps@in-cluster", "fallback west-apps@in-cluster"]);
  });
});

describe("a FluxInstance", () => {
  const release = (spec) => helmRelease("flux-system/flux", "flux-instance", spec);
  const valuesFrom = [{ kind: "ConfigMap", name: "values" }];
  const values = stringify({ instance: { sync } });

  it.each([
    ["an object", { "flux.yaml": instance({ sync }) }, "flux.yaml"],
    ["inline values", { "flux.yaml": release({ values: { instance: { sync } } }) }, "flux.yaml"],
    [
      "a ConfigMap",
      { "flux.yaml": [release({ valuesFrom }), configMap("flux-system/values", { "values.yaml": values })] },
      "flux.yaml",
    ],
    [
      "a generated ConfigMap",
      {
        "flux/release.yaml": release({ valuesFrom }),
        "flux/own.yaml": values,
        "flux/kustomization.yaml": kustomization(["release.yaml"], {
          namespace: "flux-system",
          generatorOptions: { disableNameSuffixHash: true },
          configMapGenerator: [{ name: "values", files: ["values.yaml=own.yaml"] }],
        }),
      },
      "flux/own.yaml",
    ],
    ["a values file", { "setup/values.yaml": values }, "setup/values.yaml"],
  ])("is a root as %s", (_, files, declaredIn) => {
    const graph = graphOf({ ...prod, ...files }, { remotes: [] });
    expect(graph.roots.map(({ root, home }) => `${root.kind}@${home.name}`)).toEqual(["instance@clusters/prod"]);
    const place = placeOf(graph.roots[0].resource, "spec", "path");
    expect([place.file, ...place.path.slice(-2)]).toEqual([declaredIn, "sync", "path"]);
    expect(namesIn(ownerIn(graph, "apps"))).toEqual(["Deployment/shop/web"]);
  });

  it("takes inline values over those of valuesFrom", () => {
    const inline = { instance: { sync: { path: "clusters/test" } } };
    const files = {
      "flux.yaml": [
        release({ valuesFrom, values: inline }),
        configMap("flux-system/values", { "values.yaml": values }),
      ],
    };
    expect(rootsOf({ ...prod, "clusters/test/web.yaml": web, ...files })).toEqual([
      "instance flux-system@clusters/test",
    ]);
  });

  it("patches its root, and passes over the patches for the controllers", () => {
    const forController = { patch: stringify(deployment("helm-controller", { spec: { replicas: 2 } })) };
    const [root] = graphOf({
      ...prod,
      "flux.yaml": instance({ sync, kustomize: { patches: [forController, addDecryption] } }),
    }).roots;
    expect(root.decrypts).toBe(true);
    expect(placeOf(root.resource, "spec", "decryption").path.slice(0, 4)).toEqual(["spec", "kustomize", "patches", 1]);
  });

  it("finds the subdirectory that an OCI artifact is packed from", () => {
    const sourceRef = { kind: "OCIRepository", name: "flux-system" };
    const graph = graphOf({
      "k8s/clusters/prod/flux.yaml": instance({
        sync: { ...sync, kind: "OCIRepository", url: "oci://registry.example.com/fleet", ref: "stable" },
      }),
      "k8s/clusters/prod/apps.yaml": fluxKustomization("apps", "./apps", { sourceRef }),
      "k8s/apps/web.yaml": web,
    });
    expect(ownerIn(graph, "apps").sources[0]).toMatchObject({ state: "rendered", directory: "k8s/apps" });
  });

  it("is unknown, not missing, if it syncs another repository", () => {
    const [root] = graphOf({
      "flux.yaml": instance({ sync: { ...sync, url: "https://git.example.com/other/fleet" } }),
    }).roots;
    expect([root.sources[0].state, root.unknowns[0].reason]).toEqual(["unknown", "external-source"]);
  });
});

describe("other roots", () => {
  const place = { file: ".gitops-lint.yaml", document: 0, path: ["roots", 0] };
  const configured = (name, path, variables = {}) => ({ name, engine: "flux", path, prune: true, variables, place });

  it("takes roots from the config, each a cluster with its own variables", () => {
    const roots = [configured("east", "apps", { SITE: "east" }), configured("west", "apps", { SITE: "west" })];
    const graph = graphOf({ "apps/web.yaml": deployment("shop/web-${SITE}") }, { roots });
    expect(graph.roots.map((root) => [root.home.name, ...namesIn(root)])).toEqual([
      ["east", "Deployment/shop/web-east"],
      ["west", "Deployment/shop/web-west"],
    ]);
  });

  it("makes one root of a configured path that is also bootstrapped", () => {
    expect(rootsOf(bootstrap(), { roots: [configured("prod", "./clusters/prod")] })).toEqual([
      "bootstrap flux-system@prod",
    ]);
  });

  it("falls back on the Kustomizations that nothing renders, with their sources and variables", () => {
    const postBuild = { substituteFrom: [{ kind: "ConfigMap", name: "site" }] };
    const graph = graphOf({
      "sources/fleet.yaml": repository,
      "prod/apps.yaml": [
        fluxKustomization("apps", "./apps", { postBuild }),
        configMap("flux-system/site", { APP: "shop" }),
      ],
      "apps/shop.yaml": fluxKustomization("shop", "./workloads/${APP}"),
      "workloads/shop/web.yaml": web,
    });
    expect(graph.roots.map(({ root, id }) => `${root.kind} ${id.name}`)).toEqual(["fallback apps"]);
    expect(namesIn(ownerIn(graph, "shop"))).toEqual(["Deployment/shop/web"]);
  });

  it("has no fallback beside a real root", () => {
    expect(rootsOf({ ...bootstrap(), "attic/old.yaml": fluxKustomization("old", "./old") })).toEqual([
      "bootstrap flux-system@clusters/prod",
    ]);
  });
});

describe("a self-applying root of another name", () => {
  const from = (name) => ({ sourceRef: { kind: "GitRepository", name } });
  const own = [
    source("GitRepository", "fleet", { url: REMOTE }),
    fluxKustomization("cluster", "./dev/cluster", from("fleet")),
  ];
  const bare = own.map((object) => ({ ...object, metadata: { name: object.metadata.name } }));
  const tenant = [
    source("GitRepository", "observer", { url: "https://git.example.com/other/observer.git" }),
    fluxKustomization("observer", "./dev", from("observer")),
  ];

  it("keeps as its child a tenant whose path, in another repository, would hold them both", () => {
    const graph = graphOf({ "dev/cluster/root.yaml": own, "dev/cluster/observer.yaml": tenant });
    expect(graph.roots.map(({ id }) => id.name)).toEqual(["cluster"]);
    expect(ownerIn(graph, "observer").unknowns.map(({ reason }) => reason)).toEqual(["external-source"]);
  });

  it("is not the parent of a root that syncs from a mirror", () => {
    const mirrored = [tenant[0], fluxKustomization("edge", "./edge", from("observer"))];
    expect(rootsOf({ "dev/cluster/root.yaml": own, "edge/root.yaml": mirrored }).sort()).toEqual([
      "self cluster@dev/cluster",
      "self edge@edge",
    ]);
  });

  it.each([
    ["typo.yaml", "root.yaml"],
    ["root.yaml", "typo.yaml"],
  ])("keeps the namespace of a broken kustomization of %s and %s", (...entries) => {
    const { roots } = graphOf({
      "dev/cluster/kustomization.yaml": kustomization(entries, { namespace: "flux-system" }),
      "dev/cluster/root.yaml": bare,
    });
    expect(roots.map(({ name, root }) => `${root.kind} ${name}`)).toEqual(["self Kustomization/flux-system/cluster"]);
  });

  it("stays a root, with its namespace and its source, when its build fails before it is read", () => {
    const { roots } = graphOf({
      ...bootstrap(),
      "dev/cluster/kustomization.yaml": kustomization(["typo.yaml", "sync"]),
      "dev/cluster/sync/kustomization.yaml": kustomization(["root.yaml"], { namespace: "flux-system" }),
      "dev/cluster/sync/root.yaml": bare,
    });
    expect(roots.slice(1).map(({ name, root, failure }) => [name, root.source.url, failure.message])).toEqual([
      ["Kustomization/flux-system/cluster", REMOTE, "typo.yaml does not exist"],
    ]);
  });

  it("may depend on what gave it its source", () => {
    const previews = fluxKustomization("previews", "./previews", { dependsOn: [{ name: "flux-system" }] });
    expect(errorsOf({ ...bootstrap(), "previews/sync.yaml": previews })).toEqual([]);
  });
});

it("finds no root in a List of live objects", () => {
  const live = instance({ sync });
  const item = { ...live, metadata: { ...live.metadata, uid: "25411a5e" } };
  const rootsWith = (it) => rootsOf({ "backup.yaml": { apiVersion: "v1", kind: "List", items: [it] }, ...prod });
  expect(rootsWith(item)).toEqual(rootsOf(prod));
  expect(rootsWith(live)).toEqual(["instance flux-system@clusters/prod"]);
});
