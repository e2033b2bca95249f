import type { Finding, LintResult, PlanEntry } from "../../src/model/index.js";

export function finding(fields: Partial<Finding> = {}): Finding {
  return {
    rule: "empty-path",
    severity: "error",
    message: "Kustomization/flux-system/web renders nothing.",
    remedy: "Restore the files.",
    file: "clusters/web.yaml",
    line: 8,
    column: 9,
    excerpt: { text: "  path: ./web", length: 5 },
    label: "holds no manifest",
    groupKey: "holds no manifest",
    related: [],
    clusters: ["prod"],
    allowDelete: [],
    fingerprint: "f1",
    ...fields,
  };
}

/** `id` is `Kind/namespace/name` or `Kind/name`. */
export function entry(id: string, fields: Partial<PlanEntry> = {}): PlanEntry {
  const [kind = "", ...rest] = id.split("/");
  return {
    action: "delete",
    certainty: "certain",
    cluster: "prod",
    object: { group: kind === "Deployment" ? "apps" : "", kind, namespace: rest.at(-2) ?? "", name: rest.at(-1) ?? "" },
    owner: "Kustomization/flux-system/web",
    cause: [],
    acknowledged: false,
    route: "prune",
    data: false,
    file: "web/kustomization.yaml",
    line: 3,
    ...fields,
  };
}

export function result(fields: Partial<LintResult> = {}): LintResult {
  return {
    findings: [],
    coverage: { files: 12, clusters: 1, owners: 3, complete: 3, unknowns: [] },
    hidden: { existing: 0, suppressed: 0, suppressionsAdded: 0 },
    rules: [
      { id: "empty-path", severity: "error", summary: "A path renders nothing." },
      { id: "change-deletes-data", severity: "error", summary: "Data is deleted." },
    ],
    notes: [],
    ...fields,
  };
}

/** A result with the same text in every field that can come from the repository. */
export function resultNaming(text: string): LintResult {
  const place = { file: `a${text}.yaml`, line: 1, column: 1, excerpt: { text, length: 1 }, label: text };
  const unknown = { owner: text, cluster: text, reason: "remote-base", reference: text, hint: text, ...place } as const;
  const named = { message: `${text} goes`, remedy: `Keep ${text}`, clusters: [text], allowDelete: [text] };
  const object = { group: "", kind: text, namespace: text, name: text };
  return result({
    findings: [finding({ ...place, ...named, related: [place], fix: { title: text, edits: [] } })],
    coverage: { files: 1, clusters: 2, owners: 2, complete: 1, unknowns: [unknown] },
    plan: [entry("A/b", { object, owner: text, cluster: text, declaredBy: text, file: text })],
    notes: [text],
  });
}
