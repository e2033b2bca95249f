import { expect, it } from "vitest";
import { generated, reportsOf } from "../engines/flux/support.js";
import { bootstrap, fluxKustomization } from "../support/manifests.js";

const SYNC = "clusters/prod/flux-system/gotk-sync.yaml";
const check = (files) => reportsOf("flux-bootstrap-decryption", files).brief;
const decryption = { provider: "sops" };
const patch = (operation) => [{ target: { kind: "Kustomization" }, patch: JSON.stringify([operation]) }];

it("flags the sync file, with or without its marker, while bootstrap's components are beside it", () => {
  const files = generated({ root: { decryption } });
  expect(check(files)).toEqual([`error ${SYNC}`]);
  expect(check({ ...files, [SYNC]: files[SYNC].replace(/^#.*\n/, "") })).toEqual([`error ${SYNC}`]);
});

it("passes over a file of that name that bootstrap never wrote", () => {
  const files = bootstrap();
  files[SYNC][1].spec.decryption = decryption;
  expect(check(files)).toEqual([]);
});

it("passes over a setting that a patch would restore, but not one that a patch only builds on", () => {
  const root = { decryption };
  expect(
    check(generated({ root, patches: patch({ op: "add", path: "/spec/decryption", value: decryption }) })),
  ).toEqual([]);
  const secretRef = patch({ op: "add", path: "/spec/decryption/secretRef", value: { name: "key" } });
  expect(check(generated({ root, patches: secretRef }))).toEqual([`error ${SYNC}`]);
});

it("passes over another Kustomization in the sync file", () => {
  expect(check(generated({ added: [fluxKustomization("apps", "./apps", { decryption })] }))).toEqual([]);
});
