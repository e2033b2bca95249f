import { describe, expect, it } from "vitest";
import { entriesOf, findingsOf, planOf } from "../support/repository.js";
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
