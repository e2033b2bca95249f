import { describe, expect, it } from "vitest";
import { entriesOf, findingsOf, planOf } from "../../support/repository.js";
import { lines, release, releases } from "./support.js";

const BASE = { "helmfile.yaml": releases(release("a"), release("b")) };
const planFor = (helmfile, base = BASE) => planOf(base, { "helmfile.yaml": helmfile });

describe("the plan for a helmfile", () => {
  it("uninstalls a release that turns to installed: false, at that field", () => {
    const result = planFor(releases(release("a"), "  - name: b", "    namespace: apps", "    installed: false"));
    expect(entriesOf(result)).toEqual(["delete certain Release/apps/b"]);
    expect(findingsOf(result)).toEqual(["warning change-deletes-workloads helmfile.yaml:5"]);
  });

  it("says nothing of one that was not installed before", () => {
    const before = releases(release("a", "installed: false"));
    expect(entriesOf(planFor(`${before}${release("b")}\n`, { "helmfile.yaml": before }))).toEqual([]);
  });

  it("orphans a release that leaves the file, or whose condition turns false", () => {
    expect(entriesOf(planFor(releases(release("a"))))).toEqual(["orphan certain Release/apps/b"]);
    const deselected = releases(release("a"), release("b", "condition: 'false'"));
    expect(entriesOf(planFor(deselected))).toEqual(["orphan certain Release/apps/b"]);
  });

  it("orphans all when the helmfile goes, and raises no error", () => {
    const result = planFor(null);
    expect(entriesOf(result)).toEqual(["orphan certain Release/apps/a", "orphan certain Release/apps/b"]);
    expect(result.findings.map(({ severity }) => severity)).toEqual(["info"]);
  });

  it("is empty for a new chart, for a helmfile that becomes a template, and for one that breaks", () => {
    expect(entriesOf(planFor(BASE["helmfile.yaml"].replace("c/b", "other/x")))).toEqual([]);
    expect(entriesOf(planOf(BASE, { "helmfile.yaml": null, "helmfile.yaml.gotmpl": BASE["helmfile.yaml"] }))).toEqual(
      [],
    );
    const live = { "helmfile.yaml": `environments: { live: { kubeContext: east } }\n---\n${BASE["helmfile.yaml"]}` };
    expect(entriesOf(planFor(`environments: [\n---\n${BASE["helmfile.yaml"]}`, live))).toEqual([]);
  });

  it("follows a value of one environment to the release that it uninstalls", () => {
    const base = {
      "helmfile.yaml.gotmpl": lines(
        "environments: { dev: { values: [dev.yaml] }, live: { values: [live.yaml] } }",
        "---",
        "releases:",
        release("a", "installed: {{ .Values.wanted }}"),
      ),
      "dev.yaml": "wanted: true\n",
      "live.yaml": "wanted: true\n",
    };
    const { plan } = planOf(base, { "live.yaml": "wanted: false\n" });
    expect(plan.map(({ action, cluster }) => [action, cluster])).toEqual([["delete", "helmfile:live"]]);
  });

  it("holds an uninstall to be possible if another environment on that context keeps the release", () => {
    const base = {
      "helmfile.yaml.gotmpl": lines(
        "environments: { a: { kubeContext: east, values: [a.yaml] }, b: { kubeContext: east, values: [b.yaml] } }",
        "---",
        "releases:",
        release("web", "installed: {{ .Values.wanted }}"),
      ),
      "a.yaml": "wanted: true\n",
      "b.yaml": "wanted: true\n",
    };
    expect(entriesOf(planOf(base, { "b.yaml": "wanted: false\n" }))).toEqual(["delete possible Release/apps/web"]);
  });

  it("holds an uninstall in a branch that may not be taken to be possible", () => {
    const entry = ["releases:", "  - name: a", "    chart: c/a"];
    const head = lines(...entry, '    {{- if env "CI" }}', "    installed: false", "    {{- end }}");
    const result = planOf({ "helmfile.yaml.gotmpl": lines(...entry) }, { "helmfile.yaml.gotmpl": head });
    expect(entriesOf(result)).toEqual(["delete possible Release/default/a"]);
  });
});

describe("releases that a program gives", () => {
  const files = {
    "gen.sh": "#!/bin/sh\n. ./lib.sh\ncat teams/*.yaml\n",
    "apps/a.yaml": release("a"),
    "teams/b.yaml": release("b"),
    "values/c.yaml": "replicas: 1\n",
  };
  const isWarned = (template, file) => {
    const result = planOf({ ...files, "helmfile.yaml.gotmpl": template }, { [file]: `${files[file]}\nmore: false\n` });
    return result.findings.some(({ rule }) => rule === "change-unchecked");
  };
  const listing = (call) => lines("releases:", release("own"), `{{ ${call} }}`);
  const SCRIPT = listing('exec "./gen.sh" (list)');

  it.each([
    ["an argument", listing('exec "cat" (list "apps/a.yaml")'), "apps/a.yaml"],
    ["a glob in a shell line", listing('exec "sh" (list "-c" "cat apps/*.yaml") | indent 0'), "apps/a.yaml"],
    [
      "the first of two calls",
      `${listing('exec "cat" (list "apps/a.yaml")')}${SCRIPT.split("\n").at(-2)}`,
      "apps/a.yaml",
    ],
    ["the value of the key", 'releases: {{ exec "cat" (list "apps/a.yaml") | nindent 2 }}\n', "apps/a.yaml"],
    [
      "the value of the key, on a line of its own",
      'releases:\n{{- exec "cat" (list "apps/a.yaml") | nindent 2 }}\n',
      "apps/a.yaml",
    ],
    ["a loop", 'releases:\n{{ range readDir "apps" }}\n{{ readFile . }}\n{{ end }}\n', "apps/a.yaml"],
    ["a search", listing('exec "find" (list "." "-name" "a.*")'), "apps/a.yaml"],
    ["the script", SCRIPT, "gen.sh"],
    ["what the script names", SCRIPT, "teams/b.yaml"],
  ])("are unchecked after a change to %s", (_, template, file) => {
    expect(isWarned(template, file)).toBe(true);
  });

  it("are not after a change to another file, nor is a single value", () => {
    expect(isWarned(SCRIPT, "values/c.yaml")).toBe(false);
    const value = releases(release("own", 'version: {{ exec "cat" (list "values/c.yaml") }}'));
    expect(isWarned(value, "values/c.yaml")).toBe(false);
  });
});
