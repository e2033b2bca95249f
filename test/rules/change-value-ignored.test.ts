import { expect, test } from "vitest";
import { chartFiles, cluster, localRelease } from "../helm/support.js";
import { findingsOf, planOf } from "../support/repository.js";

const reading = (...actions) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {a: "${actions.map((it) => `{{ ${it} }}`).join("")}"}\n`;
const chart = (version, fields = {}) => ({ apiVersion: "v2", name: "web", version, ...fields });
const only = { only: ["change-value-ignored"] };
const messagesOf = (before, after, [old, next = old]) =>
  planOf(
    { ...chartFiles({ "a.yaml": before }), ...cluster(localRelease({ values: old })) },
    { "chart/Chart.yaml": chart("2.0.0"), "chart/templates/a.yaml": after, ...cluster(localRelease({ values: next })) },
    only,
  ).findings.map(({ message }) => /reads `(.*)`, which/.exec(message)[1]);

const DISK = reading("with .Values.disk", "if .on", ".size", "end", "end");

test.each([
  ["a block that is renamed", DISK, reading(".Values.other"), [{ disk: { on: true, size: 1 } }], ["disk"]],
  ["one key of a block", DISK, reading(".Values.disk.on"), [{ disk: { on: true, size: 1 } }], ["disk.size"]],
  ["no key that was never read", DISK, DISK, [{ disk: { on: true, typo: 1 }, stray: 1 }], []],
  ["no key of a feature that is turned off", DISK, DISK, [true, false].map((on) => ({ disk: { on, size: 1 } })), []],
  [
    "no key of a block that is copied",
    DISK,
    reading(".Values.disk | toJson | len", "toJson .Values.disk | b64enc"),
    [{ disk: { on: true, size: 1 } }],
    [],
  ],
])("names %s", (_, before, after, values, keys) => {
  expect(messagesOf(before, after, values)).toEqual(keys);
});

test("covers what a wrapping chart gives to a dependency that is bumped", () => {
  const wrapper = (version, key) => ({
    "chart/Chart.yaml": chart("1.0.0", { dependencies: [{ name: "db", version }] }),
    "chart/charts/db/Chart.yaml": chart(version, { name: "db" }),
    "chart/charts/db/templates/a.yaml": reading(`.Values.${key}`),
  });
  const base = {
    ...chartFiles({}, "db:\n  user: a\n  size: 1\n"),
    ...wrapper("1.0.0", "size"),
    ...cluster(localRelease()),
  };
  expect(findingsOf(planOf(base, wrapper("2.0.0", "storage"), only))).toEqual([
    "warning change-value-ignored chart/values.yaml:3",
  ]);
});
