import type { CoverageUnknown, Graph, LintResult, PlanEntry } from "../model/index.js";
import { remember } from "../util/index.js";
import { MASK, maskCredentials } from "./credentials.js";

export type Redact = (text: string) => string;

/** Anything shorter occurs in ordinary words and numbers, where masking it would give it away. */
const SHORTEST = 4;

/** Masks credentials in URLs, and the values that substitution carried out of Secrets into names, paths and fields. */
export function redactorOf(graphs: readonly Graph[]): Redact {
  const values = new Set(graphs.flatMap(({ owners }) => owners.flatMap(({ secretValues = [] }) => secretValues)));
  const paths = values.size > 0 ? graphs.flatMap(({ tree }) => tree.files).join("\n") : "";
  const secrets = [...new Set([...values].flatMap((value) => value.split("\n").map((line) => line.trim())))]
    // The name of a file or a directory is no secret, and findings have to give it.
    .filter((value) => value.length >= SHORTEST && !/^(?:true|false|null)$/.test(value) && !paths.includes(value))
    .sort((a, b) => b.length - a.length);
  const redacted = new Map<string, string>();
  return (text) =>
    remember(redacted, text, () =>
      maskCredentials(secrets.reduce((rest, secret) => rest.replaceAll(secret, MASK), text)),
    );
}

/** All but the findings, which are made redacted. */
export function redactResult(result: LintResult, redact: Redact): LintResult {
  return {
    ...result,
    coverage: { ...result.coverage, unknowns: result.coverage.unknowns.map((item) => redactUnknown(item, redact)) },
    plan: result.plan?.map((entry) => redactEntry(entry, redact)),
    notes: result.notes.map(redact),
  };
}

function redactUnknown(unknown: CoverageUnknown, redact: Redact): CoverageUnknown {
  const { owner, cluster, reason, reference, hint, file } = unknown;
  return {
    owner: redact(owner),
    cluster: redact(cluster),
    reason,
    reference: redact(reference),
    hint: hint && redact(hint),
    file,
    // It is worked out only when asked for.
    get line(): number {
      return unknown.line;
    },
  };
}

function redactEntry(entry: PlanEntry, redact: Redact): PlanEntry {
  const { cluster, object, owner, cause, declaredBy } = entry;
  return {
    ...entry,
    cluster: redact(cluster),
    object: { ...object, namespace: redact(object.namespace), name: redact(object.name) },
    owner: redact(owner),
    cause: cause.map(redact),
    declaredBy: declaredBy && redact(declaredBy),
  };
}
