import { describe, expect, it } from "vitest";
import { ignoreRules } from "../../../src/engines/flux/source/ignore.js";
import { deployment, kustomization, manifest } from "../../support/manifests.js";
import { REMOTE } from "../../support/repository.js";
import { apps, namesIn, source } from "./support.js";

const [web, worker] = [deployment("shop/web"), deployment("shop/worker")];
const both = { "apps/web.yaml": web, "apps/worker.yaml": worker };

/** `apps` on a source of its own, which points at this repository unless `spec` says otherwise. */
const fromSource = (spec, files = both, { kind = "GitRepository", more = [], ...own } = {}) =>
  apps(
    { ...files, "clusters/prod/source.yaml": [source(kind, "own", { url: REMOTE, ...spec }), ...more] },
    { sourceRef: { kind, name: "own" }, ...own },
  );

describe("ignore rules", () => {
  it.each([
    ["", "apps/.sops.yaml", true],
    ["# only a comment\n", ".github/workflows/ci.yaml", true],
    ["docs/\n", "apps/.sops.yaml", false],
    ["docs/\n", ".gitignore", true],
    ["/*\n!/apps/shop/\n", "apps/shop/web.yaml", false],
    ["/*\n!/apps/shop/\n", "apps/blog/web.yaml", true],
    ["!web.yaml\n*.yaml\n", "apps/web.yaml", true],
    ["*.YAML\r\n", "apps/web.yaml", false],
    ["*.yaml\r\n", "apps/web.yaml", true],
  ])("%j on %s excludes: %s", (text, path, expected) => {
    expect(ignoreRules([{ directory: ".", text }]).excludes(path, false)).toBe(expected);
  });

  it("scopes a .sourceignore to its directory, and lets spec.ignore have the last word", () => {
    const files = { ...both, "apps/.sourceignore": "/w*.yaml\n", "other/.sourceignore": "web.yaml\n" };
    expect(namesIn(fromSource({ ignore: "!web.yaml" }, files))).toEqual(["Deployment/shop/web"]);
  });

  it("leaves a directory empty if its files are ignored, and missing if it is", () => {
    expect(apps({ ...both, ".sourceignore": "apps/*.yaml" }).sources[0].state).toBe("empty");
    expect(apps({ ...both, ".sourceignore": "apps/" }).sources[0].state).toBe("missing");
  });

  it("exposes .sops.yaml to the scan with the first pattern", () => {
    const files = { ...both, "apps/.sops.yaml": "creation_rules: []\n" };
    expect(apps(files).failure).toBeUndefined();
    expect(apps({ ...files, ".sourceignore": "docs/" }).failure.place.file).toBe("apps/.sops.yaml");
  });
});

describe("which files a source serves", () => {
  it.each([
    [{ branch: "main" }, "rendered"],
    [{ name: "refs/heads/main" }, "rendered"],
    [{ branch: "preview" }, "unknown"],
    [{ tag: "v1.0.0" }, "unknown"],
    [{ name: "refs/tags/v1.0.0" }, "unknown"],
    [{ semver: "1.x" }, "unknown"],
    [{ branch: "main", commit: "0a1b2c3" }, "unknown"],
  ])("follows the ref %j: %s", (ref, state) => {
    expect(fromSource({ ref }).sources[0].state).toBe(state);
  });

  it("hides the credentials in a foreign URL", () => {
    const { unknowns } = fromSource({ url: "https://robot:hunter2@git.example.com/vendor/stack" }, {});
    expect(unknowns.map(({ reason }) => reason)).toEqual(["external-source"]);
    expect(unknowns[0].reference).not.toContain("hunter2");
  });

  it("finds a Bucket through the config", () => {
    const bucket = source("Bucket", "own", { endpoint: "store.example.com", bucketName: "fleet" });
    const files = { "packed/apps/web.yaml": web, "clusters/prod/source.yaml": bucket };
    const owner = apps(
      files,
      { sourceRef: { kind: "Bucket", name: "own" } },
      { sources: [{ url: "store.example.com/fleet", path: "packed" }] },
    );
    expect(namesIn(owner)).toEqual(["Deployment/shop/web"]);
  });

  it("keeps only a sparse checkout, and fails if that names nothing", () => {
    const files = { ...both, "docs/README.md": "" };
    expect(fromSource({ sparseCheckout: ["./apps"] }, files).sources[0].state).toBe("rendered");
    expect(fromSource({ sparseCheckout: ["docs"] }, files).sources[0].state).toBe("missing");
    expect(fromSource({ sparseCheckout: ["apps", "gone"] }, files).failure.message).toContain("names gone");
  });

  it("copies an included repository in", () => {
    const include = [{ repository: { name: "flux-system" }, fromPath: "shared", toPath: "apps/shared" }];
    const owner = fromSource({ include }, { "apps/web.yaml": web, "shared/worker.yaml": worker });
    expect(owner.objects.map(({ origin }) => origin.place.file)).toEqual(["shared/worker.yaml", "apps/web.yaml"]);
  });

  it("does not fail a build that reaches into an included foreign repository", () => {
    const vendor = source("GitRepository", "vendor", { url: "https://git.example.com/vendor/stack" });
    const files = { "apps/kustomization.yaml": kustomization(["../vendor/deploy"]) };
    const owner = fromSource({ include: [{ repository: { name: "vendor" } }] }, files, { more: [vendor] });
    expect([owner.failure, owner.sources[0].state]).toEqual([undefined, "unknown"]);
  });
});

describe("an ArtifactGenerator", () => {
  const files = { "teams/shop/web.yaml": web, "teams/shop/jobs/worker.yaml": worker };
  const through = (copy, path, { name = "own", more = {}, ...spec } = {}) => {
    const sources = [
      { alias: "repo", kind: "GitRepository", name: "flux-system" },
      { alias: "far", kind: "OCIRepository", name: "far" },
    ];
    const generator = manifest("source.extensions.fluxcd.io/v1beta1", "ArtifactGenerator", "flux-system/all", {
      spec: { sources, artifacts: [{ name: "own", copy }], ...spec },
    });
    return apps(
      { ...files, ...more, "clusters/prod/generator.yaml": generator },
      { path, sourceRef: { kind: "ExternalArtifact", name } },
    );
  };

  it.each([
    ["@repo/teams/shop/**", "@artifact/", "./", "teams/shop"],
    ["@repo/teams/shop/**", "@artifact/deploy/", "./deploy/jobs", "teams/shop/jobs"],
    ["@repo/teams/shop", "@artifact/", "./shop", "teams/shop"],
    ["@repo/teams/*", "@artifact/", "./teams/shop", "teams/shop"],
    ["@repo/teams/shop/web.yaml", "@artifact/one/", "./one", undefined],
  ])("copies %s to %s, where %s is %s", (from, to, path, directory) => {
    const [found] = through([{ from, to }], path).sources;
    expect([found.state, found.directory]).toEqual(["rendered", directory]);
  });

  it("excludes by name, and from the copied directory", () => {
    const copy = (exclude) => [{ from: "@repo/teams/shop/**", to: "@artifact/", exclude }];
    expect(namesIn(through(copy(["worker.*"]), "./"))).toEqual(["Deployment/shop/web"]);
    expect(namesIn(through(copy(["jobs/**"]), "./"))).toEqual(["Deployment/shop/web"]);
  });

  it("merges one file over another", () => {
    const copy = ["teams/shop/web.yaml", "large.yaml"].map((file) => ({
      from: `@repo/${file}`,
      to: "@artifact/web.yaml",
      strategy: "Merge",
    }));
    const owner = through(copy, "./", { more: { "large.yaml": "spec: {replicas: 9}" } });
    expect(owner.objects[0].manifest).toEqual({ ...web, spec: { replicas: 9 } });
  });

  it("makes an artifact for each directory of a pathPattern", () => {
    const artifacts = [{ name: "team-{team}", copy: [{ from: "@repo/teams/{team}/**", to: "@artifact/" }] }];
    const spec = { pathPattern: "@repo/teams/{team}", artifacts };
    expect(through([], "./", { ...spec, name: "team-shop" }).objects).toHaveLength(2);
    expect(through([], "./", { ...spec, name: "team-blog" }).sources[0].state).toBe("unknown");
  });

  it("fails if a copy matches nothing, so that nothing is pruned", () => {
    const owner = through([{ from: "@repo/teams/blog/**", to: "@artifact/" }], "./");
    expect([owner.sources[0].state, owner.failure.place.file]).toEqual(["failed", "clusters/prod/generator.yaml"]);
  });

  it("is unknown only where a foreign source is copied to", () => {
    const copy = [
      { from: "@repo/teams/shop/**", to: "@artifact/shop/" },
      { from: "@far/**", to: "@artifact/far/" },
    ];
    expect(through(copy, "./shop").unknowns).toEqual([]);
    expect(through(copy, "./far/deploy").sources[0].state).toBe("unknown");
  });
});
