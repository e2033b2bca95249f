import { expect, it } from "vitest";
import { generated, reportsOf } from "../engines/flux/support.js";
import { fluxKustomization } from "../support/manifests.js";

const losses = (edits) =>
  reportsOf("flux-bootstrap-edited", generated(edits)).findings.map(({ message }) => message.split(" and ")[1]);

it.each([
  [{ root: { prune: false } }, "turns pruning back on for Kustomization flux-system."],
  [{ root: { postBuild: { substitute: { SITE: "a" } } } }, "takes postBuild from Kustomization flux-system."],
  [{ git: { ignore: "/docs" } }, "takes ignore from GitRepository flux-system."],
  [{ added: [fluxKustomization("apps", "./apps")] }, "drops Kustomization apps, which the root then prunes."],
])("flags %j", (edits, loss) => {
  expect(losses(edits)).toEqual([loss]);
});

it("passes over flags, spelt-out defaults and decryption", () => {
  const root = { interval: "1h", force: false, decryption: { provider: "sops" } };
  expect(losses({ root, git: { interval: "1h", secretRef: { name: "key" }, recurseSubmodules: true } })).toEqual([]);
});

it("passes over an edit that a patch makes too", () => {
  const patches = [{ target: { kind: "Kustomization" }, patch: "- {op: replace, path: /spec/prune, value: false}" }];
  expect(losses({ root: { prune: false }, patches })).toEqual([]);
});
