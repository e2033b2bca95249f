import { expect, test } from "vitest";
import { tgz } from "../tree/tgz.js";
import { CHART_LAYER, packedChart, serveRegistry } from "./servers.js";
import { chartAt, userWith } from "./support.js";

const layer = (text) => ({ "application/vnd.cncf.flux.content.v1.tar+gzip": tgz({ "a.yaml": text }) });
const artifactAt = ({ host }, fields = {}) => ({ kind: "oci", url: `oci://${host}/fleet`, ...fields });

test("a chart is its layer among the others, and a range reads every page of tags", async () => {
  const registry = await serveRegistry();
  for (const tag of ["1.0.0", "1.1.0", "1.2.0", "1.9.0_build.1", "2", "latest"]) {
    registry.push("charts/app", tag, { provenance: "signed", [CHART_LAYER]: packedChart("app", tag) });
  }
  const references = ["1.1.0", "", "1.9.0+build.1"].map((version) =>
    chartAt(`oci://${registry.host}/charts/`, version),
  );
  const found = await userWith().fetchAll(references);
  expect(found.map(({ version }) => version)).toEqual(["1.1.0", "1.9.0+build.1", "1.9.0+build.1"]);
  expect(found[0].tree.read("Chart.yaml")).toContain("1.1.0");
});

test("an artifact is chosen by digest, then semver, then tag, and its layer by media type", async () => {
  const registry = await serveRegistry();
  const digest = registry.push("fleet", "1.0.0", layer("1.0.0"));
  for (const tag of ["1.1.0", "1.2.0-rc.1", "1.3.0-beta.1", "edge"]) registry.push("fleet", tag, layer(tag));
  registry.push("fleet", "latest", { ...layer("latest"), other: tgz({ "a.yaml": "other" }) });
  const refs = [
    { digest, semver: "*", tag: "edge" },
    { semver: "*", tag: "edge" },
    { semver: ">=1.0.0-0", semverFilter: "-rc" },
    { tag: "edge" },
    {},
    { mediaType: "other" },
    { mediaType: "none" },
    { tag: "../../other" },
  ];
  const found = await userWith().fetchAll(refs.map((ref) => artifactAt(registry, ref)));
  expect(found.map(({ tree, hint }) => tree?.read("a.yaml") ?? hint)).toEqual([
    ...["1.0.0", "1.1.0", "1.2.0-rc.1", "edge", "latest", "other"],
    "It was not fetched: it has no layer of the type none.",
    "It was not fetched: it names neither a tag nor a digest.",
  ]);
  expect(found[0].revision).toBe(digest);
});

test("an artifact that is a chart is unpacked out of its folder on request", async () => {
  const registry = await serveRegistry();
  registry.push("fleet", "chart", { provenance: "signed", [CHART_LAYER]: packedChart("app", "1.0.0") });
  registry.push("fleet", "plain", layer("plain"));
  const found = await userWith().fetchAll(
    ["chart", "plain"].map((tag) => artifactAt(registry, { tag, unpacksChart: true })),
  );
  expect(found.map(({ tree }) => [tree.kind("Chart.yaml"), tree.kind("a.yaml")])).toEqual([
    ["file", undefined],
    [undefined, "file"],
  ]);
});

test("a tag costs one HEAD until it is moved", async () => {
  const registry = await serveRegistry();
  const [user, reference] = [userWith(), artifactAt(registry, { tag: "main", insecure: true })];
  registry.push("fleet", "main", layer("first"));
  await user.fetch(reference);
  await user.fetch(reference);
  expect(registry.requests.map(({ method }) => method)).toEqual(["GET", "GET", "HEAD"]);
  registry.push("fleet", "main", layer("second"));
  expect((await user.fetch(reference)).tree.read("a.yaml")).toBe("second");
});

test.each(["blobs", "manifests"])("%s that do not match their digests are refused", async (kind) => {
  const registry = await serveRegistry();
  const digest = registry.push("fleet", "latest", layer("good"));
  for (const [path, entry] of registry.stored) if (path.includes(kind)) entry.body = tgz({ "a.yaml": "bad" });
  const found = await userWith().fetchAll([artifactAt(registry), artifactAt(registry, { digest })]);
  for (const { hint } of found) expect(hint).toMatch(/does not match its digest/);
});
