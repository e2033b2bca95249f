import { describe, expect, it } from "vitest";
import { findings, lines, release, releases } from "../engines/helmfile/support.js";
import { lintFiles } from "../support/repository.js";

const check = (files) => findings(files, "helmfile-duplicate-release");
const inOneFile = (...entries) => check({ "helmfile.yaml.gotmpl": releases(...entries) });
const inTwoFiles = (a, b) => check({ "helmfile.d/a.yaml": releases(a), "helmfile.d/b.yaml": releases(b) });

describe("helmfile-duplicate-release", () => {
  it("flags a repeat in one file, once, even if it is not installed", () => {
    expect(inOneFile(release("a"), release("a", "installed: false"), release("a"))).toEqual([
      "error helmfile.yaml.gotmpl:3",
    ]);
  });

  it("flags a repeat across files, unless neither installs it", () => {
    const gone = release("a", "installed: false");
    expect(inTwoFiles(release("a"), gone)).toEqual(["error helmfile.d/b.yaml:2"]);
    expect(inTwoFiles(gone, gone)).toEqual([]);
  });

  it("only warns where a selector or the kube context may tell them apart", () => {
    const warning = ["warning helmfile.yaml.gotmpl:3"];
    expect(inOneFile(release("a", "labels: { on: x }"), release("a", "labels: { on: z }"))).toEqual(warning);
    expect(inOneFile("  - { name: a, chart: c/a }", "  - { name: a, chart: c/a, namespace: default }")).toEqual(
      warning,
    );
  });

  it("passes what an unknown may keep apart", () => {
    expect(inOneFile('{{ if env "A" }}', release("a"), "{{ else }}", release("a"), "{{ end }}")).toEqual([]);
    expect(inOneFile(release("a", 'kubeContext: {{ env "A" }}'), release("a"))).toEqual([]);
    expect(inOneFile(release('{{ env "A" }}'), release('{{ env "B" }}'))).toEqual([]);
    expect(inOneFile(release("a", "condition: x.enabled"), release("a", "condition: z.enabled"))).toEqual([]);
  });

  it("passes conditions that exclude each other", () => {
    const values = "values: [{ x: { enabled: true }, z: { enabled: false } }]\n";
    const entries = releases(release("a", "condition: x.enabled"), release("a", "condition: z.enabled"));
    expect(check({ "helmfile.yaml": values + entries })).toEqual([]);
  });

  it("passes a file that two others both include", () => {
    const files = {
      "helmfile.yaml": "helmfiles: [a.yaml, b.yaml]\n",
      "a.yaml": "helmfiles: [common.yaml]\n",
      "b.yaml": "helmfiles: [common.yaml]\n",
      "common.yaml": releases(release("a")),
    };
    expect(check(files)).toEqual([]);
  });

  it("leaves alone environments and helmfiles that share a context but are run separately", () => {
    const helmfile = lines("helmDefaults: { kubeContext: east }", "releases:", release("a"));
    const files = { "helmfile.yaml": `environments: { dev: {}, live: {} }\n---\n${helmfile}`, "crds.yaml": helmfile };
    expect(lintFiles(files).findings).toEqual([]);
  });
});
