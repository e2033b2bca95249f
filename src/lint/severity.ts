import {
  type AppliedObject,
  idText,
  type Owner,
  type Report,
  type Rule,
  type RuleSetting,
  type Severity,
  type Subject,
} from "../model/index.js";

/** A severity that the config sets holds for all of a rule's findings. Otherwise a guess is no error, and says so. */
export function rate(
  report: Report,
  rule: Rule,
  { severity: set }: RuleSetting,
): { severity: Severity; report: Report } {
  if (report.isProtected) return { severity: "error", report };
  if (set !== undefined && set !== "off") return { severity: set, report };
  const severity = report.severity ?? rule.severity;
  const [first] = report.subjects;
  if (severity !== "error" || !isAssumed(first) || !report.subjects.every(isAssumed)) return { severity, report };
  const { reason, remedy } = assumptionOf(first);
  return {
    severity: "warning",
    report: {
      ...report,
      message: `${report.message} This is only a warning, because ${reason}.`,
      remedy: `${report.remedy}\nTo make it an error, ${remedy ? `${remedy}, or ` : ""}set \`${rule.id}: error\` under \`rules\` in the config.`,
    },
  };
}

function isAssumed(subject: Subject | undefined): subject is AppliedObject | Owner {
  return typeof subject === "object" && subject.assumed === true;
}

/** The outermost guess that a subject rests on, and how to settle it. */
function assumptionOf(subject: AppliedObject | Owner): { reason: string; remedy?: string } {
  const renderer = "owner" in subject ? subject.owner : subject.parent;
  if (renderer?.assumed) return assumptionOf(renderer);
  const name = idText(subject.id);
  if (!renderer) {
    return {
      reason: `the repository does not show that ${name} is applied as it is read here`,
      remedy: "declare what is deployed under `roots`",
    };
  }
  const unknown = renderer.unknowns.find(({ reason }) => reason !== "helm-chart") ?? renderer.unknowns[0];
  const input = unknown ? `${unknown.reference}, which` : "something that";
  return {
    reason: `${renderer.name} renders ${name} with ${input} cannot be seen`,
    remedy: "bring that input into the repository",
  };
}
