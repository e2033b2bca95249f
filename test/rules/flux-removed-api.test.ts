import { expect, it } from "vitest";
import { generated, reportsOf, source } from "../engines/flux/support.js";
import { bootstrap, manifest } from "../support/manifests.js";
import { REMOTE } from "../support/repository.js";

const using = (version, kind = "OCIRepository") => ({
  "clusters/prod/a.yaml": manifest(`source.toolkit.fluxcd.io/${version}`, kind, "shop/a"),
});
const severities = (files, settings = {}) =>
  reportsOf("flux-removed-api", files, settings).findings.map(({ severity }) => severity);

it.each([
  ["v1beta2", "v2.7.5", ["info"]],
  ["v1beta2", "v2.8.0", ["error"]],
  ["v1beta2", "v2.10.0", ["error"]],
  ["v1", "v2.5.1", ["error"]],
  ["v1", "v2.6.0", []],
])("judges an OCIRepository at %s on Flux %s", (api, version, expected) => {
  expect(severities({ ...generated({ version }), ...using(api) })).toEqual(expected);
});

it("is never an error while the version is not known", () => {
  expect(severities({ ...bootstrap(), ...using("v1beta1", "Bucket") })).toEqual(["info"]);
});

it("takes the config's version before the repository's", () => {
  expect(
    severities({ ...generated({ version: "v2.7.0" }), ...using("v1beta2") }, { versions: { flux: "2.9" } }),
  ).toEqual(["error"]);
});

it.each([
  ["2.8.x", ["error"]],
  ["2.x", ["info"]],
])("reads the version %s of a FluxInstance", (version, expected) => {
  const spec = { distribution: { version }, sync: { url: REMOTE, path: "clusters/prod" } };
  expect(
    severities({
      "flux.yaml": manifest("fluxcd.controlplane.io/v1", "FluxInstance", "flux-system/flux", { spec }),
      ...using("v1beta2"),
    }),
  ).toEqual(expected);
});

it("reads the tag of Flux's packaged manifests", () => {
  const packaged = source("OCIRepository", "flux", {
    url: "oci://registry.example.com/fluxcd/flux-manifests",
    ref: { tag: "v2.8.2" },
  });
  expect(severities({ ...bootstrap(), "clusters/prod/flux.yaml": packaged, ...using("v1beta2") })).toEqual(["error"]);
});

it("does not believe a tag whose Flux could not read the object that names it", () => {
  const packaged = manifest("source.toolkit.fluxcd.io/v1", "OCIRepository", "flux-system/flux", {
    spec: { url: "oci://registry.example.com/fluxcd/flux-manifests", ref: { tag: "v2.5.1" } },
  });
  expect(severities({ ...bootstrap(), "clusters/prod/flux.yaml": packaged })).toEqual([]);
});
