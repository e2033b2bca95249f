import { expect, test } from "vitest";
import { graphOf } from "../../support/repository.js";
import { FILES, REFUSALS } from "./refusals.js";

const failureOf = (state, files = {}) =>
  graphOf({ ...FILES, "helmfile.yaml": state, ...files }).roots[0].failure?.message;
const release = (fields) => ({ releases: [{ name: "web", chart: "./chart", ...fields }] });

test.each(REFUSALS.map(([name, state, message]) => [name, state, message]))("%s", (_, state, message) => {
  expect(failureOf(state)).toEqual(message && expect.stringContaining(message));
});

test.each([
  ["a file outside the repository", release({ values: ["../private/web.yaml"] }), {}],
  ["a file that git ignores", release({ values: ["local.yaml"] }), { ".gitignore": "local.yaml\n" }],
  [
    "a chart that a hook may write",
    release({ chart: "./built", hooks: [{ events: ["prepare"], command: "make" }] }),
    {},
  ],
  [
    "a key of the old helmfile that is pinned",
    release({ tillerless: true }),
    { ".tool-versions": "helmfile 0.140.0\n" },
  ],
])("%s is no failure", (_, state, files) => {
  expect(failureOf(state, files)).toBeUndefined();
});

test("a helmfile in a folder of examples is only assumed to be run", () => {
  const { roots } = graphOf({ ...FILES, "_example_/helmfile.yaml": release({}) });
  expect(roots.map(({ id, assumed }) => [id.name, assumed]).sort()).toEqual([
    ["_example_/helmfile.yaml", true],
    ["sub/helmfile.yaml", false],
  ]);
});
