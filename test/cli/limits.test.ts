import { expect, test } from "vitest";
import { directoryWith, repositoryWith } from "../support/checkout.js";
import {
  application,
  bootstrap,
  configMap,
  deployment,
  fluxKustomization,
  kustomization,
  manifest,
} from "../support/manifests.js";
import { REMOTE } from "../support/repository.js";

const FLUX = { ...bootstrap(), "clusters/prod/apps.yaml": fluxKustomization("apps", "./apps") };
const HEAD = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n";
const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const deployed = (text) => ({ ...FLUX, "apps/a.yaml": HEAD + text });

/** `apps` includes `level0` and so on down, each by the entries that `resources` gives. */
const overlays = (levels, resources) => ({
  ...FLUX,
  "apps/kustomization.yaml": kustomization(["../level0"]),
  ...Object.assign({}, ...times(levels, (level) => resources(`level${level}`, `level${level + 1}`))),
  [`level${levels}/kustomization.yaml`]: kustomization(["a.yaml"]),
  [`level${levels}/a.yaml`]: configMap("a"),
});
const chain = (own, next) => ({ [`${own}/kustomization.yaml`]: kustomization([`../${next}`]) });
const fork = (own, next) => ({
  [`${own}/kustomization.yaml`]: kustomization([`../${own}a`, `../${own}b`]),
  [`${own}a/kustomization.yaml`]: kustomization([`../${next}`], { namePrefix: "a" }),
  [`${own}b/kustomization.yaml`]: kustomization([`../${next}`], { namePrefix: "b" }),
});
const set = (generator, name = "app") => ({
  "set.yaml": manifest("argoproj.io/v1alpha1", "ApplicationSet", "argocd/apps", {
    spec: {
      goTemplate: true,
      generators: [generator],
      template: { metadata: { name }, spec: application("a", "apps").spec },
    },
  }),
});
const list = (key, length) => ({ list: { elements: times(length, (index) => ({ [key]: `${index}` })) } });
const matrix = (...generators) => ({ matrix: { generators } });

function capped(files, args = []) {
  return directoryWith(files).run(args, { NODE_OPTIONS: "--max-old-space-size=400" });
}

test.each([
  [
    "aliases that multiply",
    () => deployed(`a0: &a0 [x, x]\n${times(40, (n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]\n`).join("")}`),
    /apps\/a.yaml .* YAML nodes/,
  ],
  [
    "merge keys that multiply",
    () => deployed(`a: &a {${times(3000, (n) => `k${n}: 1`)}}\nb:\n${"- {<<: *a}\n".repeat(3000)}`),
    /apps\/a.yaml .* YAML nodes/,
  ],
  ["too many nodes", () => deployed(`a: [${"1,".repeat(8_000_000)}]\n`), /apps\/a.yaml .* YAML nodes/],
  [
    "deep nesting",
    () => deployed(`a: ${"[".repeat(50_000)}${"]".repeat(50_000)}\n`),
    /apps\/a.yaml .* 100 levels of YAML/,
  ],
  ["a huge file", () => deployed(`# ${"x".repeat(65 * 1024 * 1024)}\n`), /apps\/a.yaml .* bytes in a file/],
  ["deep overlays", () => overlays(120, chain), /kustomization.yaml .* 100 levels of overlays/],
  ["overlays that multiply", () => overlays(30, fork), /kustomization.yaml .* 100,000 directory visits/],
  [
    "objects that multiply",
    () => ({ ...overlays(10, fork), "level10/a.yaml": times(200, (n) => configMap(`a${n}`)) }),
    /kustomization.yaml .* 100,000 objects/,
  ],
  [
    "a matrix that explodes",
    () => set(matrix(list("a", 500), matrix(list("b", 500), list("c", 500)))),
    /set.yaml .* 10,000 rows/,
  ],
  [
    "too many owners",
    () => ({
      "sets.yaml": times(11, (n) => ({
        ...set(matrix(list("a", 100), list("b", 99)), `s${n}-{{.a}}-{{.b}}`)["set.yaml"],
        metadata: { name: `s${n}` },
      })),
    }),
    /sets.yaml .* 50,000 owners/,
  ],
  [
    "a template that loops",
    () => set(list("a", 1), "{{ range until 9000 }}{{ range until 9000 }}{{ end }}{{ end }}"),
    /set.yaml .* steps in a template/,
  ],
  [
    "a template that grows",
    () => set(list("a", 1), '{{ repeat 9000 (repeat 9000 "xx") }}'),
    /set.yaml .* characters from a template/,
  ],
  [
    "a template that calls itself",
    () => set(list("a", 1), '{{ define "a" }}{{ template "a" }}{{ end }}{{ template "a" }}'),
    /set.yaml .* nesting in a template/,
  ],
])("refuses %s, by the file and the limit", (_, files, message) => {
  const { status, stdout, stderr } = capped(files());
  expect({ status, stdout, stderr }).toEqual({ status: 2, stdout: "", stderr: expect.stringMatching(message) });
  expect(stderr.trimEnd()).not.toContain("\n");
});

test("a cyclic alias fails only its build", () => {
  const { status, stdout } = capped(deployed("a: &a [*a]\n"), ["--format", "compact"]);
  expect({ status, stdout }).toEqual({
    status: 1,
    stdout: expect.stringMatching(/^apps\/a.yaml.*refers to itself.*build-failure/),
  });
});

test("a pattern that would stall a backtracking engine just fails to match", () => {
  const [name, pattern] = [`${"a".repeat(60)}b`, "(a+)+(a*)*c"];
  const patch = JSON.stringify({ ...deployment("any"), $patch: "delete" });
  const files = {
    ...FLUX,
    "apps/kustomization.yaml": kustomization(["a.yaml"], {
      patches: [{ target: { name: pattern }, patch }],
      images: [{ name: pattern, newTag: "2" }],
    }),
    "apps/a.yaml": deployment(`shop/${name}`, { spec: { containers: [{ image: name }] } }),
    ...set({ git: { repoURL: REMOTE, directories: [{ path: `${"*a".repeat(30)}c` }] } }),
    [`${name}/README.md`]: "A directory to match",
  };
  expect(capped(files, ["render", "--owner", "Kustomization/apps"]).stdout).toContain(`image: ${name}\n`);
  expect(capped(files).status).toBe(0);
});

test("a build reads nothing above the root, by a path or by a symlink", () => {
  const outer = directoryWith({
    "outside/a.yaml": configMap("outside"),
    "outside/kustomization.yaml": kustomization(["a.yaml"]),
  });
  const entries = ["../../outside", "../../outside/a.yaml", "link", "link.yaml", outer.path("outside/a.yaml")];
  const root = outer.at("root").write({
    ...FLUX,
    "apps/kustomization.yaml": kustomization(entries),
    "apps/link": { symlink: "../../outside" },
    "apps/link.yaml": { symlink: outer.path("outside/a.yaml") },
  });
  const { objects, unknowns } = JSON.parse(root.run(["render", "apps", "--format", "json"]).stdout);
  expect([objects, unknowns.map(({ reason }) => reason)]).toEqual([[], entries.map(() => "outside-root")]);
});

test.each([
  ["size", "docs/dump.json", () => `"${"x".repeat(65 * 1024 * 1024)}"`],
  [
    "depth",
    "docs/deep.yaml",
    () => `apiVersion: argoproj.io/v1alpha1\nkind: Application\nspec: ${"[".repeat(200)}${"]".repeat(200)}\n`,
  ],
])("a file past the limit of %s that no build reaches is skipped with a note, and can be removed", (_, file, text) => {
  const repository = repositoryWith({ ...FLUX, "apps/a.yaml": configMap("shop/a"), [file]: text() });
  const notes = [expect.stringMatching(new RegExp(`^${file} is over the limit .* skipped`))];
  expect(repository.report()).toMatchObject({ status: 0, notes });
  expect(repository.stage({ [file]: null }).report(["--staged"])).toMatchObject({ status: 0, notes: [] });
});

test("a file past a limit that an Application reads ends the run", () => {
  const files = {
    "app.yaml": application("a", "apps"),
    "apps/a.yaml": `${HEAD}a: ${"[".repeat(200)}${"]".repeat(200)}\n`,
  };
  expect(capped(files)).toMatchObject({ status: 2, stderr: expect.stringMatching(/apps\/a.yaml .* 100 levels/) });
});
