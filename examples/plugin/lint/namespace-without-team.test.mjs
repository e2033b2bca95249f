import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { testRule } from "gitops-lint";
import rule from "./namespace-without-team.mjs";

const files = fileURLToPath(new URL("..", import.meta.url));

test("a label that a patch adds counts", () => {
  testRule(rule, {
    files,
    options: { label: "example.com/team" },
    findings: [{ file: "namespaces/search.yaml", line: 4, message: "Namespace/search" }],
  });
});

test("a Namespace that nothing deploys needs none", () => {
  testRule(rule, {
    files: { "draft.yaml": "apiVersion: v1\nkind: Namespace\nmetadata: { name: draft }\n" },
    findings: [],
  });
});
