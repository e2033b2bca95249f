import type { Unknown, UnknownReason } from "../../model/index.js";

const OTHER_REPOSITORY = "Compare what that source renders before and after the change.";

const BY_HAND: Readonly<Partial<Record<UnknownReason, string>>> = {
  "helm-chart": "Compare the output of `helm template` before and after the change.",
  "remote-base": "Compare what it renders before and after the change, or keep a copy of it in the repository.",
  "external-source": OTHER_REPOSITORY,
  "pinned-source": OTHER_REPOSITORY,
  submodule: OTHER_REPOSITORY,
  generator: "Compare what it generates before and after the change.",
};

/** How to check an unknown by hand, and then what its engine says would make it known. */
export function hintFor({ reason, hint }: Unknown): string {
  const byHand = BY_HAND[reason] ?? "Render both revisions with its own tool, and compare the objects.";
  return hint ? `${byHand} ${hint}` : byHand;
}
