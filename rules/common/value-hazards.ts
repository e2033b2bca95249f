import { groupBy, listed, type Plan, placeKey, type Report, type ValueHazard } from "../../src/api/index.js";

interface HazardWording extends Pick<Report, "label" | "remedy"> {
  /** What such an edit usually leads to, as a sentence. */
  readonly consequence: string;
}

/** One warning for each edit of a usual key in the values of a chart that is not rendered. */
export function reportHazards({ unchecked }: Plan, kind: ValueHazard["kind"], wording: HazardWording): Report[] {
  const { consequence, label, remedy } = wording;
  const hits = unchecked.flatMap(({ owner, hazards = [], acknowledged }) =>
    owner && !acknowledged ? hazards.filter((hazard) => hazard.kind === kind).map((hazard) => ({ owner, hazard })) : [],
  );
  return Array.from(groupBy(hits, ({ hazard }) => placeKey(hazard.place)).values(), (group) => {
    const [{ hazard }] = group;
    const names = [...new Set(group.map(({ owner }) => owner.name))];
    return {
      severity: "warning",
      message: `${hazard.key} of ${listed(names)} ${hazard.edit}. The chart is not rendered. ${consequence}`,
      label,
      remedy,
      at: hazard.place,
      subjects: group.map(({ owner }) => owner),
      allowDelete: kind === "immutable" ? [] : names,
    };
  });
}
