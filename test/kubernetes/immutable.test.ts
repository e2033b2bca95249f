import { expect, test } from "vitest";
import { refusalOf } from "../../src/kubernetes/immutable.js";

function immutableChange(before, after) {
  const refusal = refusalOf(before, after);
  return refusal?.certain ? refusal.path : undefined;
}

import { manifest } from "../support/manifests.js";

const object = (type, spec) =>
  manifest(`${type.split("/")[0]}/v1`.replace(/^\//, ""), type.split("/")[1], "a", { spec });

const CLAIM = "/PersistentVolumeClaim";
const VOLUME = "/PersistentVolume";
const CRD = "apiextensions.k8s.io/CustomResourceDefinition";

const size = (storage) => ({ resources: { requests: { storage } } });
const onNode = (node) => ({ nodeAffinity: { required: node } });
const versions = (stored, ...others) => ({
  versions: [{ name: stored, storage: true }, ...others.map((name) => ({ name }))],
});
const runs = (image, fields = {}) => ({ template: { spec: { containers: [{ image, ...fields }] } } });
const indexed = (completions, parallelism) => ({ completionMode: "Indexed", completions, parallelism });
const balancer = (loadBalancerClass) => ({ type: "LoadBalancer", loadBalancerClass });

test.each([
  [
    "apps/Deployment",
    "spec.selector.matchLabels.a",
    { selector: { matchLabels: { a: "1" } } },
    { selector: { matchLabels: { a: "2" } } },
  ],
  [CLAIM, "spec.storageClassName", { storageClassName: "a" }, { storageClassName: "b" }],
  [CLAIM, "spec.storageClassName", { storageClassName: "a" }, {}],
  [CLAIM, "spec.storageClassName", { storageClassName: "${OLD}" }, { storageClassName: "${NEW}" }],
  [CLAIM, "spec.volumeName", { volumeName: "a" }, {}],
  [CLAIM, "spec.dataSourceRef.name", {}, { dataSourceRef: { name: "monday" } }],
  [CLAIM, "spec.resources.requests.storage", size("2Gi"), size("900Mi")],
  [CLAIM, "spec.volumeMode", {}, { storageClassName: "a", volumeMode: "Block" }],
  [VOLUME, "spec.nodeAffinity.required", onNode("north"), onNode("south")],
  [VOLUME, "spec.cephfs.path", { cephfs: { path: "/a" } }, { cephfs: { path: "/b" } }],
  ["/Service", "spec.clusterIP", {}, { clusterIP: "None" }],
  ["/Service", "spec.loadBalancerClass", balancer("a"), balancer("b")],
  ["batch/Job", "spec.completions", indexed(2, 2), indexed(3, 2)],
  [
    "batch/Job",
    "spec.template.spec.containers.0.imagePullPolicy",
    runs("web"),
    runs("web", { imagePullPolicy: "IfNotPresent" }),
  ],
  [CRD, "spec.versions", versions("v1"), versions("v2")],
])("%s refuses a change of %s", (type, field, before, after) => {
  expect(immutableChange(object(type, before), object(type, after))?.join(".")).toBe(field);
});

test.each([
  [CLAIM, "spec.storageClassName", {}, { storageClassName: "a" }],
  [CLAIM, "spec.storageClassName", { storageClassName: "a" }, { storageClassName: "${CLASS:=a}" }],
  [CLAIM, "spec.volumeName", {}, { volumeName: "a" }],
  ["/Service", "spec.clusterIP", {}, { clusterIP: "10.96.0.10" }],
  ["apps/StatefulSet", "spec.updateStrategy.type", {}, { updateStrategy: { type: "OnDelete" } }],
  ["batch/Job", "spec.template.spec.containers.0.image", { suspend: true, ...runs("a") }, runs("b")],
  [CRD, "spec.versions", versions("v2", "v1"), versions("v2")],
])("%s may refuse a change of %s, by what is live", (type, field, before, after) => {
  const { path, certain } = refusalOf(object(type, before), object(type, after));
  expect([path.join("."), certain]).toEqual([field, false]);
  expect(immutableChange(object(type, before), object(type, after))).toBeUndefined();
});

test.each([
  [CLAIM, size("900Mi"), size("2Gi")],
  [CLAIM, {}, { volumeMode: "Filesystem" }],
  [CLAIM, { dataSource: { name: "monday" } }, {}],
  [CLAIM, { dataSource: { name: "monday" } }, { dataSourceRef: { name: "monday" } }],
  [VOLUME, { nfs: {} }, { nfs: { readOnly: false }, mountOptions: ["hard"], ...onNode("north") }],
  ["/Service", { clusterIP: "None" }, {}],
  ["/Service", balancer("a"), {}],
  ["batch/Job", indexed(2, 2), indexed(3, 3)],
  [
    "batch/Job",
    runs("registry.example.com:5000/web:1"),
    runs("registry.example.com:5000/web:1", { imagePullPolicy: "IfNotPresent" }),
  ],
  [CRD, versions("v1"), versions("v2", "v1")],
  [
    "apps/StatefulSet",
    { volumeClaimTemplates: [{ spec: size("1Gi") }] },
    { volumeClaimTemplates: [{ kind: "PersistentVolumeClaim", metadata: { labels: {} }, spec: size("1024Mi") }] },
  ],
])("%s accepts one that means the same, or may change", (type, before, after) => {
  expect(refusalOf(object(type, before), object(type, after))).toBeUndefined();
});
