import { defineRule, groupBy, listed, placeKey, type Report, type SuppressionUse } from "../../src/api/index.js";

const ID = "unused-suppression";

export default defineRule({
  id: ID,
  scope: "suppressions",
  severity: "warning",
  summary: "A suppression comment hides nothing, names no known rule or gives no reason.",
  *check({ suppressions }) {
    for (const uses of groupBy(suppressions, ({ at }) => placeKey(at)).values()) {
      const fault = faultOf(uses);
      const [{ at }] = uses;
      if (fault) yield { ...fault, at, subjects: [`${at.file} ${uses.map(({ rule }) => rule).join()} ${fault.label}`] };
    }
  },
});

function faultOf(uses: readonly SuppressionUse[]): Pick<Report, "message" | "remedy" | "label"> | undefined {
  const named = (some: readonly SuppressionUse[]): string => listed(some.map(({ rule }) => rule));
  const unknown = uses.filter(({ state }) => state === "unknown-rule");
  if (unknown.some(({ rule }) => rule === "")) {
    return {
      message: "This suppression names no rule, so it hides nothing.",
      remedy: "Write it as `# gitops-lint: ignore[rule-id] reason`.",
      label: "no rule",
    };
  }
  if (unknown.length > 0) {
    const meant = unknown.flatMap(({ suggestion }) => suggestion ?? []);
    return {
      message: `No rule is called ${named(unknown)}, so the finding that this comment was meant for is not hidden.`,
      remedy:
        meant.length > 0 ? `Write ${listed(meant)}.` : "Take the id from the finding, or from `gitops-lint rules`.",
      label: "unknown rule",
    };
  }
  // Whether a comment hides one of this rule's own findings is not known yet.
  const unused = uses.filter(({ state, rule }) => state === "unused" && rule !== ID);
  if (unused.length > 0) {
    return {
      message: `This comment hides no finding of ${named(unused)}, and would hide the next real one unnoticed.`,
      remedy: `Remove ${unused.length < uses.length ? `${named(unused)} from it` : "it"}, or move it to the line that the finding names.`,
      label: "hides nothing",
    };
  }
  const bare = uses.filter(({ state, reason }) => state === "used" && reason === "");
  if (bare.length === 0) return undefined;
  return {
    message: `This comment hides ${named(bare)} without saying why, so no one can tell when it is safe to remove.`,
    remedy: "Write the reason after the closing bracket.",
    label: "no reason",
  };
}
