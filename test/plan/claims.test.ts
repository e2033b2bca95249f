import { expect, test } from "vitest";
import { manifest, namespace } from "../support/manifests.js";
import { entriesOf, findingsOf, planOf } from "../support/repository.js";
import { wiki } from "../support/wiki.js";

const FILE = "wiki/logs.yaml";
const logs = (persistentVolumeClaimRetentionPolicy, spec = {}) => ({
  [FILE]: manifest("apps/v1", "StatefulSet", "wiki/logs", {
    spec: {
      replicas: 2,
      persistentVolumeClaimRetentionPolicy,
      volumeClaimTemplates: [{ metadata: { name: "data" } }],
      ...spec,
    },
  }),
});
const claimsIn = (result) =>
  entriesOf(result).flatMap((entry) => (entry.includes("data-logs") ? entry.replace(/ \S*data-logs-/, " ") : []));
const SCALED = { whenScaled: "Delete" };

test.each([
  ["fewer replicas", SCALED, { replicas: 1 }, ["delete certain 1"]],
  ["none", SCALED, { replicas: 0 }, ["delete certain 0", "delete certain 1"]],
  ["more", SCALED, { replicas: 3 }, []],
  ["a later first ordinal", SCALED, { ordinals: { start: 1 } }, ["delete certain 0"]],
  ["a count that is left to an autoscaler", SCALED, { replicas: undefined }, ["delete possible 1"]],
  ["an update that is refused", SCALED, { replicas: 0, serviceName: "other" }, []],
  ["a policy for deletion alone", { whenDeleted: "Delete" }, { replicas: 0 }, []],
])("a scale-down deletes the claims of the pods that go: %s", (_, policy, spec, expected) => {
  expect(claimsIn(planOf({ ...wiki(), ...logs(policy) }, logs(policy, spec)))).toEqual(expected);
});

test("a scale-down is reported at the count, with the policy as its remedy", () => {
  const result = planOf({ ...wiki(), ...logs({}) }, logs(SCALED, { replicas: 0 }));
  expect(findingsOf(result)).toEqual([`error change-deletes-data ${FILE}:7`]);
  expect(result.findings[0].remedy).toContain("whenScaled: Retain");
});

test.each([
  [{ whenDeleted: "Delete" }, ["delete certain 0", "delete certain 1"]],
  [SCALED, []],
])("a StatefulSet that goes under %j takes %j", (policy, expected) => {
  expect(claimsIn(planOf({ ...wiki(), ...logs(policy) }, { [FILE]: null }))).toEqual(expected);
});

test("a Namespace takes the claims that a StatefulSet would retain", () => {
  const base = { ...wiki(), ...logs({}), "wiki/namespace.yaml": namespace("wiki") };
  expect(claimsIn(planOf(base, { "wiki/namespace.yaml": null }))).toEqual(["delete certain 0", "delete certain 1"]);
});
