import { describe, expect, test } from "vitest";
import { FORMATS, formatReport } from "../../src/report/index.js";
import { entry, finding, result, resultNaming } from "./results.js";

const parsed = (fields, format, options = {}) => JSON.parse(formatReport(result(fields), format, options));
const base = { file: "gone.yaml", line: 1, column: 1, label: "was here", revision: "base" };

test("json holds the documented fields and no others", () => {
  const unknowns = [
    { owner: "K/a/b", cluster: "prod", reason: "plugin", reference: "x", hint: "h", file: "a", line: 1 },
  ];
  const fields = { findings: [finding({ related: [base] })], plan: [entry("Pod/a/b")] };
  expect(parsed({ ...fields, coverage: { ...result().coverage, unknowns } }, "json")).toMatchInlineSnapshot(`
    {
      "coverage": {
        "clusters": 1,
        "complete": 3,
        "files": 12,
        "owners": 3,
        "unknowns": [
          {
            "cluster": "prod",
            "file": "a",
            "hint": "h",
            "line": 1,
            "owner": "K/a/b",
            "reason": "plugin",
            "reference": "x",
          },
        ],
      },
      "findings": [
        {
          "allowDelete": [],
          "clusters": [
            "prod",
          ],
          "column": 9,
          "file": "clusters/web.yaml",
          "fingerprint": "f1",
          "line": 8,
          "message": "Kustomization/flux-system/web renders nothing.",
          "related": [
            {
              "column": 1,
              "file": "gone.yaml",
              "label": "was here",
              "line": 1,
              "revision": "base",
            },
          ],
          "remedy": "Restore the files.",
          "rule": "empty-path",
          "severity": "error",
        },
      ],
      "hidden": {
        "existing": 0,
        "suppressed": 0,
        "suppressionsAdded": 0,
      },
      "notes": [],
      "plan": [
        {
          "acknowledged": false,
          "action": "delete",
          "cause": [],
          "certainty": "certain",
          "cluster": "prod",
          "data": false,
          "file": "web/kustomization.yaml",
          "line": 3,
          "object": {
            "group": "",
            "kind": "Pod",
            "name": "b",
            "namespace": "a",
          },
          "owner": "Kustomization/flux-system/web",
        },
      ],
      "schemaVersion": 1,
    }
  `);
  expect(parsed({}, "json")).not.toHaveProperty("plan");
});

test("compact is one line a finding", () => {
  expect(formatReport(result({ findings: [finding({ allowDelete: ["Pod/a/b"] })] }), "compact")).toBe(
    "clusters/web.yaml:8:9: error: Kustomization/flux-system/web renders nothing. (Allow-Delete: Pod/a/b) [empty-path]\n",
  );
  expect(formatReport(result(), "compact")).toBe("");
});

test("github annotates the path from the top of the repository, escaped as the runner reads it", () => {
  const findings = [finding({ file: "a,b:c%.yaml", message: "100% gone.", severity: "info" })];
  expect(formatReport(result({ findings }), "github", { pathPrefix: "fleet" }).split("\n")[0]).toBe(
    "::notice file=fleet/a%2Cb%3Ac%25.yaml,line=8,col=9,title=empty-path::100%25 gone.%0A%0ARestore the files.",
  );
});

test("gitlab gives each finding a fingerprint of its own", () => {
  const [first, second] = parsed({ findings: [finding(), finding()] }, "gitlab", { pathPrefix: "." });
  expect(first).toEqual({
    description: "empty-path: Kustomization/flux-system/web renders nothing.",
    content: { body: "Restore the files." },
    check_name: "empty-path",
    fingerprint: "f1",
    severity: "critical",
    location: { path: "clusters/web.yaml", lines: { begin: 8 } },
  });
  expect(second.fingerprint).not.toBe(first.fingerprint);
});

describe("sarif", () => {
  test("has what the 2.1.0 schema and GitHub require", () => {
    const related = [base, ...Array(2).fill({ file: "b.yaml", line: 2, column: 3, label: "here" })];
    const findings = [finding({ file: "my app/é#1.yaml", severity: "info", related })];
    const { version, runs } = parsed({ findings }, "sarif", { pathPrefix: "fleet", version: "1.2.3" });
    const [{ tool, results, invocations }] = runs;
    expect(version).toBe("2.1.0");
    expect(tool.driver).toMatchObject({ name: "gitops-lint", semanticVersion: "1.2.3" });
    expect(tool.driver.rules.map(({ id }) => id)).toContain(results[0].ruleId);
    expect(invocations[0].executionSuccessful).toBe(true);
    expect(results[0]).toMatchObject({ level: "note", partialFingerprints: { "gitopsLint/v1": "f1" } });
    expect(results[0].locations[0].physicalLocation).toEqual({
      artifactLocation: { uri: "fleet/my%20app/%C3%A9%231.yaml", uriBaseId: "%SRCROOT%" },
      region: { startLine: 8, startColumn: 9, endColumn: 14 },
    });
    // The schema wants related locations to be unique, and a place at the base may no longer exist.
    expect(results[0].relatedLocations.map(({ id }) => id)).toEqual([1, 2]);
    expect(JSON.stringify(results)).not.toContain("gone.yaml");
  });

  test("keeps within GitHub's limit on results, and the summary still counts all", () => {
    const [run] = parsed({ findings: Array(25_001).fill(finding()) }, "sarif").runs;
    expect(run.results).toHaveLength(25_000);
    expect(run.invocations[0].toolExecutionNotifications[0].message.text).toContain("25001 errors");
  });

  test("makes no link of a name", () => {
    const [run] = parsed({ findings: [finding({ message: "[a](https://example.com)" })] }, "sarif").runs;
    expect(run.results[0].message.text).toMatch(/^\\\[a\\\]\(/);
  });
});

describe("markdown", () => {
  test("reads as a pull-request comment", () => {
    const fields = {
      remedy: "In two merges:\n1. Set `prune: false`.\n2. Wait.",
      allowDelete: ["Pod/a/b"],
      related: [base],
    };
    expect(
      formatReport(result({ findings: [finding(fields)], plan: [entry("Pod/a/b")] }), "markdown"),
    ).toMatchInlineSnapshot(`
      "### gitops-lint: 1 error

      **Plan: 1 to delete.**

      \`\`\`text
      Kustomization/flux-system/web  web/kustomization.yaml:3
      └─ delete Pod/a/b
      \`\`\`

      #### 🛑 error: \`empty-path\`

      \`clusters/web.yaml:8\`

      \`Kustomization/flux-system/web\` renders nothing.

      - \`gone.yaml:1\` (at the base): was here

      **Remedy:** In two merges:

      1. Set \`prune: false\`.
      2. Wait.

      If this is intended, say so in a commit message or in the description:

      \`\`\`text
      Allow-Delete: Pod/a/b
      \`\`\`

      Saw 3 owners in full (1 cluster, 12 files).
      "
    `);
  });

  test.each([30, 100_000])("fits a comment with names of %i characters", (length) => {
    const name = "名`".repeat(length / 2);
    const many = (make) => Array.from({ length: length > 100 ? 40 : 3000 }, (_, index) => make(index));
    const findings = many((index) => finding({ message: name, allowDelete: [`Pod/a/${index}`] }));
    const plan = many((line) => entry(`Pod/a/${name}`, { line }));
    const report = formatReport({ ...resultNaming(name), findings, plan }, "markdown");
    expect(Buffer.byteLength(report)).toBeLessThan(65_536);
    expect(report).toMatch(/There is no room here for \d+ more findings/);
    expect(report).toMatch(/Saw 1 of 2 owners in full.*\n$/);
  });

  test.each([
    "<img src=x> <!-- </details>",
    "a | b",
    "``` ` `` `a`b` \\`<b>`",
    "[a](https://example.com) ![b](c) www.example.com",
    "@team #12 :smile: $x$ **b** _i_ &amp;",
    "\n# title\n```\n- - -",
  ])("sets %j as code", (name) => {
    const outsideCode = formatReport(resultNaming(name), "markdown")
      .replace(/^(`{3,})text\n[\s\S]*?\n\1$/gm, "")
      .replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, "")
      .replace(/^(#{3,4}|-|>) |\*\*(Plan|Remedy).*?\*\*|^<details><summary>.*<\/summary>$|^<\/details>$/gm, "");
    expect(outsideCode).not.toMatch(/[<>`|[\]@#$*_&\\]|:smile:|www\./);
  });
});

describe.each(FORMATS)("text from the repository in %s", (format) => {
  const views = (name) =>
    ["findings", "plan"].map((view) => formatReport(resultNaming(name), format, { view, width: 40 }));

  test("commands no terminal and reorders nothing", () => {
    for (const report of views("\u001b[2J\u009b1m\r\u0007\u202e\u2066\u2028\0")) {
      expect(report.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Bidi_Control}\p{Zl}]/u);
    }
  });

  test("starts no workflow command", () => {
    for (const report of views(`::warning::a\n::warning::b ${"c".repeat(50)} ::warning::d`)) {
      expect(report).not.toMatch(/^\s*::warning/m);
    }
  });
});

test("json gives back exactly the text that it escapes", () => {
  const name = "a\n\u001b\u009b\u202e\u{e0041}##[error]\\u0041";
  const report = formatReport(resultNaming(name), "json");
  expect(report).not.toContain("##[");
  expect(JSON.parse(report).plan[0].object.name).toBe(name);
  expect(formatReport(resultNaming(name), "text")).not.toContain("##[");
});
