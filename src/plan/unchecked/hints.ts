import { hintOf, type Unknown, type UnknownReason } from "../../model/index.js";

const OTHER_REPOSITORY = "what that source renders";

const TO_COMPARE: Readonly<Partial<Record<UnknownReason, string>>> = {
  "helm-chart": "the output of `helm template`",
  "remote-base": "the output of `kustomize build`",
  "external-source": OTHER_REPOSITORY,
  "pinned-source": OTHER_REPOSITORY,
  submodule: OTHER_REPOSITORY,
  generator: "what it generates",
};

/** What would make an unknown known, and how to check it by hand. */
export function hintFor({ reason, hint }: Unknown): string {
  const byHand = `To check by hand, compare ${TO_COMPARE[reason] ?? "the output of its own tool"} before and after.`;
  return `${hintOf({ reason, hint })} ${byHand}`;
}
