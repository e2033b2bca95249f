import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { treeOf } from "../support/repository.js";
import { chart } from "./examples.js";
import { render } from "./support.js";

const FILES = chart("app", { shows: "list .Values.a (randAlpha 2)", files: { "notes.txt": "a" } });

function memoryCache() {
  const entries = new Map();
  return { get: (key) => entries.get(key), set: vi.fn((key, value) => entries.set(key, Buffer.from(value))) };
}

beforeAll(() => void vi.stubGlobal("BUILD_ID", "one"));
afterAll(() => void vi.unstubAllGlobals());

test("a later run reads the same render from the cache", () => {
  const cache = memoryCache();
  expect(render(FILES, { cache })).toEqual(render(FILES, { cache }));
  expect(cache.set).toHaveBeenCalledTimes(1);
});

test.each([
  ["a file", { ...FILES, "notes.txt": "b" }, {}],
  ["a value", FILES, { values: { a: 1 } }],
  ["the release", FILES, { release: { name: "other", namespace: "ns" } }],
  ["the APIs", FILES, { capabilities: { kubeVersion: "1.33.0", apiVersions: ["example.com/v1"] } }],
  ["the defaults", FILES, { defaults: { a: 1 } }],
])("a change to %s renders anew", (_, files, request) => {
  const cache = memoryCache();
  render(FILES, { cache });
  render(files, { cache, ...request });
  expect(cache.set).toHaveBeenCalledTimes(2);
});

test("another build renders anew", () => {
  const cache = memoryCache();
  render(FILES, { cache });
  vi.stubGlobal("BUILD_ID", "two");
  render(FILES, { cache });
  expect(cache.set).toHaveBeenCalledTimes(2);
});

test("a render with values from a Secret is shared within the run, and never written", () => {
  const request = { cache: memoryCache(), hasSecretValues: true, chart: { tree: treeOf(FILES), path: "." } };
  expect(render({}, request).objects).toBe(render({}, request).objects);
  expect(request.cache.set).not.toHaveBeenCalled();
});

test("releases share a large object, and a render whose part is gone is made anew", () => {
  const files = { ...FILES, "crds/a.yaml": `kind: A\ntext: ${"a".repeat(20_000)}` };
  const cache = memoryCache();
  const first = render(files, { cache });
  render(files, { cache, values: { a: 1 } });
  const keys = new Set(cache.set.mock.calls.map(([key]) => key));
  expect(keys.size).toBe(3);
  expect(render(files, { cache })).toEqual(first);
  const [large] = keys;
  const get = (key) => (key === large ? undefined : cache.get(key));
  expect(render(files, { cache: { ...cache, get } })).toEqual(first);
});
