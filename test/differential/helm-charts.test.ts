import { describe, expect, it } from "vitest";
import { VALUES } from "../gotemplate/examples.js";
import { CHARTS, chart, REFUSED_CHARTS, SCHEMAS, shownBy } from "../helm/examples.js";
import { render } from "../helm/support.js";
import { randomTemplates } from "./helm-templates.js";
import { objectsIn, runProgram, withDirectory } from "./programs.js";

function helmTemplate(files, values = {}) {
  const args = ["template", "rel", ".", "--namespace=ns", "--kube-version=1.33.0", "--values=-"];
  return withDirectory(files, (cwd) => runProgram("helm", args, { cwd, input: JSON.stringify(values) }));
}

/** What `helm lint` says of each chart. Unlike `helm template`, one run goes on after a chart that fails. */
function helmLint(charts): string[] {
  const files = charts.flatMap((own, index) => Object.entries(own).map(([path, file]) => [`${index}/${path}`, file]));
  const args = ["lint", ...Object.keys(charts)];
  const { stdout } = withDirectory(Object.fromEntries(files), (cwd) => runProgram("helm", args, { cwd }));
  return stdout.split(/^==> Linting \d+$/m).slice(1);
}

describe("charts, against helm", () => {
  it.each(Object.entries(CHARTS))("%s", (_, { files, values, shown }) => {
    const { stdout, stderr, status } = helmTemplate(files, values);
    expect(status, stderr).toBe(0);
    expect(shownBy(objectsIn(stdout))).toEqual(shown);
  });

  it.each(Object.entries(REFUSED_CHARTS))("refuses a chart for %s", (_, [files]) => {
    expect(helmTemplate(files).status).toBe(1);
  });

  it("accepts the same values under a schema", () => {
    const reports = helmLint(SCHEMAS.map(({ files }) => files));
    expect(SCHEMAS.map(({ name }, index) => [name, !reports[index].includes("[ERROR]")])).toEqual(
      SCHEMAS.map(({ name, isAccepted }) => [name, isAccepted]),
    );
  });

  it("prints the same for random templates, and stops in the same ones", () => {
    const sources = randomTemplates(15, 2000);
    const chartOf = (source, end) => {
      const text = `{{ define "t" }}${source}{{ end }}{{ $out := include "t" (fromJson .Values.data) | b64enc }}${end}`;
      return chart("app", { values: { data: JSON.stringify(VALUES) }, files: { "templates/a.yaml": text } });
    };
    const decoded = (text) => (text === undefined ? "stops" : `prints ${Buffer.from(text, "base64")}`);
    // `helm lint` prints no output, but its error does name a template that is missing.
    const reports = helmLint(sources.map((source) => chartOf(source, '{{ include (print "out:" $out) . }}')));
    const compared = sources.flatMap((source, index) => {
      const { state, objects } = render(chartOf(source, 'kind: Output\ntext: "{{ $out }}"'));
      const real = decoded(/no template "out:([\w+/=]*)"/.exec(reports[index])?.[1]);
      return state === "unknown" ? [] : { source, real, ours: decoded(objects?.[0].body.text) };
    });
    expect(compared.filter(({ real }) => real !== "stops").length).toBeGreaterThan(1500);
    expect(compared.filter(({ real }) => real === "stops").length).toBeGreaterThan(50);
    expect(compared.filter(({ real, ours }) => real !== ours)).toEqual([]);
  });
});
