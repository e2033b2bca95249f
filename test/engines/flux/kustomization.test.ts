import { describe, expect, it } from "vitest";
import { placeOf } from "../../../src/model/index.js";
import { annotated, deployment, fluxKustomization, kustomization, manifest } from "../../support/manifests.js";
import { apps, namesIn } from "./support.js";

const web = deployment("shop/web");

describe("the state of a path", () => {
  it.each([
    ["rendered", { "apps/web.yaml": web }],
    ["empty", { "apps/README.md": "Moved." }],
    ["empty", { "apps/web.yaml": "# switched off\n" }],
    ["missing", {}],
    ["missing", { apps: { symlink: "real" }, "real/web.yaml": web }],
    ["failed", { apps: "a file" }],
    ["failed", { "apps/values.yaml": "replicas: 2" }],
    ["unknown", { "apps/kustomization.yaml": kustomization(["https://git.example.com/vendor/stack//deploy"]) }],
  ])("is %s for %j", (state, files) => {
    expect(apps(files).sources[0].state).toBe(state);
  });

  it("tells resources: [] from entries that are commented out", () => {
    expect(apps({ "apps/kustomization.yaml": "resources: []" }).sources[0].deliberate).toBe(true);
    expect(apps({ "apps/kustomization.yaml": "resources:\n# - web.yaml" }).sources[0].deliberate).toBe(false);
  });

  it("names a near miss of a missing path", () => {
    expect(apps({ "Apps/web.yaml": web }).sources[0].suggestion).toBe("Apps");
  });

  it.each(["/apps", "apps/", "./other/../apps", "../apps"])("reads %s from the top of the artifact", (path) => {
    expect(apps({ "apps/web.yaml": web }, { path }).sources[0].directory).toBe("apps");
  });

  it("is unknown while the path holds a variable", () => {
    expect(apps({}, { path: "./apps/${STAGE}" }).unknowns[0].reason).toBe("unresolved-path");
  });
});

describe("the scan", () => {
  it("takes hidden files, and does not enter a directory that has a kustomization", () => {
    const owner = apps({
      "apps/.hidden/web.yml": web,
      "apps/db/kustomization.yaml": kustomization(["db.yaml"]),
      "apps/db/db.yaml": deployment("shop/db"),
      "apps/db/draft.yaml": deployment("shop/draft"),
    });
    expect(namesIn(owner)).toEqual(["Deployment/shop/web", "Deployment/shop/db"]);
  });

  it("notes the manifests that it skips, and nothing else", () => {
    const { dropped } = apps({
      "apps/web.yaml": web,
      "apps/worker.json": JSON.stringify(deployment("shop/worker")),
      "apps/dashboard.json": '{"panels": []}',
      "apps/db.yaml": { symlink: "../common/db.yaml" },
      "apps/again.yaml": { symlink: "web.yaml" },
      "apps/notes.md": { symlink: "../README.md" },
      "common/db.yaml": deployment("shop/db"),
    });
    expect(dropped.map(({ cause, name }) => `${cause} ${name}`)).toEqual([
      "extension apps/worker.json",
      "symlink apps/db.yaml",
    ]);
  });

  it("stops, as the controller does, at an object with no apiVersion", () => {
    const owner = apps({ "apps/web.yaml": web, "apps/db.yaml": "kind: Deployment\nmetadata: {name: db}" });
    expect([owner.dropped[0].cause, owner.failure.place.file, owner.objects]).toEqual([
      "no-api-version",
      "apps/db.yaml",
      [],
    ]);
  });
});

describe("the Kustomization's own fields", () => {
  it("replace the file's namespace and prefix", () => {
    const files = {
      "apps/web.yaml": web,
      "apps/kustomization.yaml": kustomization(["web.yaml"], { namespace: "a", namePrefix: "a-" }),
    };
    const owner = apps(files, { targetNamespace: "b", namePrefix: "b-" });
    expect(namesIn(owner)).toEqual(["Deployment/b/b-web"]);
    expect(placeOf(owner.objects[0], "metadata", "namespace").path).toEqual(["spec", "targetNamespace"]);
  });

  it("skip a missing component only if told to", () => {
    const spec = { components: ["../gone"] };
    expect(apps({ "apps/web.yaml": web }, spec).failure.place.file).toBe("clusters/prod/apps.yaml");
    expect(apps({ "apps/web.yaml": web }, { ...spec, ignoreMissingComponents: true }).failure).toBeUndefined();
  });

  it("are unknown, not broken, while a component holds a variable of the parent's", () => {
    const child = (path) => fluxKustomization("shop", path, { components: ["../${TIER}"] });
    const files = { "shop/web.yaml": web, "broken/kustomization.yaml": kustomization(["gone.yaml"]) };
    const postBuild = { substituteFrom: [{ kind: "ConfigMap", name: "elsewhere" }] };
    const stateOf = (path) =>
      apps({ ...files, "apps/shop.yaml": child(path) }, { postBuild }).children[0].sources[0].state;
    expect([stateOf("./shop"), stateOf("./broken")]).toEqual(["unknown", "failed"]);
  });

  it("set commonMetadata over the objects' own", () => {
    const owner = apps(
      { "apps/web.yaml": annotated(web, { team: "a", tier: "web" }) },
      { commonMetadata: { annotations: { team: "b" } } },
    );
    expect(owner.objects[0].manifest.metadata.annotations).toEqual({ team: "b", tier: "web" });
    expect(placeOf(owner.objects[0], "metadata", "annotations", "team").path).toEqual([
      "spec",
      "commonMetadata",
      "annotations",
      "team",
    ]);
  });

  it("send objects to the cluster of a kubeConfig", () => {
    const owner = apps({ "apps/web.yaml": web }, { kubeConfig: { secretRef: { name: "edge" } } });
    expect([owner.home.name, owner.cluster.name]).toEqual(["clusters/prod", "clusters/prod:flux-system/edge"]);
  });

  it("may be odd without hiding the owner", () => {
    const owner = apps(
      { "apps/web.yaml": web },
      { prune: "yes please", dependsOn: "db", patches: null, postBuild: [1], images: {} },
    );
    expect([namesIn(owner), owner.policy.prune, owner.dependsOn]).toEqual([["Deployment/shop/web"], "never", []]);
  });
});

describe("an encrypted Secret", () => {
  const secret = manifest("v1", "Secret", "shop/db", {
    data: { password: "ENC[AES256_GCM,data:eA==,iv:eA==,tag:eA==,type:str]" },
    sops: { mac: "ENC[AES256_GCM,data:eA==,iv:eA==,tag:eA==,type:str]" },
  });

  it("stops an owner that does not decrypt, whose objects stay in view", () => {
    const owner = apps({ "apps/db.yaml": secret });
    expect([owner.failure.cause, namesIn(owner)]).toEqual(["ciphertext", ["Secret/shop/db"]]);
  });

  it("stops neither one that decrypts nor one that it opts out of", () => {
    expect(apps({ "apps/db.yaml": secret }, { decryption: { provider: "sops" } }).failure).toBeUndefined();
    expect(
      apps({ "apps/db.yaml": annotated(secret, { "kustomize.toolkit.fluxcd.io/decrypt": "disabled" }) }).failure,
    ).toBeUndefined();
  });
});

it("applies after the dependencies that share its source and have no readyExpr", () => {
  const others = [
    fluxKustomization("same", "./same"),
    fluxKustomization("custom", "./custom"),
    fluxKustomization("other", "./other", { sourceRef: { kind: "GitRepository", name: "other" } }),
  ];
  const dependsOn = [{ name: "same" }, { name: "custom", readyExpr: "true" }, { name: "other" }];
  const owner = apps({ "clusters/prod/others.yaml": others }, { dependsOn });
  expect([owner.dependsOn.length, owner.policy.appliesAfter.map(({ name }) => name)]).toEqual([3, ["same"]]);
});
