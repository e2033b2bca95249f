import {
  type Change,
  groupBy,
  idText,
  type Plan,
  placeKey,
  placeOf,
  type Related,
  type Report,
} from "../../src/api/index.js";
import { patternsFor } from "./allow-delete.js";
import { causesOf, rootCauseOf } from "./causes.js";
import { templateOf } from "./charts.js";
import { harmOf, isDestroyed, MINOR } from "./losses.js";
import { byNumber, namesOf } from "./phrases.js";
import { stepsToKeep } from "./steps.js";

/** What a change rule is given for one cause. */
export interface CauseMatch {
  /** The entries that fit the rule, of the surest kind. */
  readonly hits: readonly Change[];
  /** The first of them, which the message follows. */
  readonly lead: Change;
  /** The merges that keep the hits, and all else of this cause that must stay. */
  steps(): string;
}

type Wording = Pick<Report, "message" | "remedy" | "label" | "related">;

const MOST_RELATED = 3;

/** One report for each cause that has an entry that fits. The runner keeps the first rule's, so it lists the rest. */
export function* reportCauses(
  plan: Plan,
  fits: (change: Change) => boolean,
  describe: (hit: CauseMatch) => Wording,
): Iterable<Report> {
  for (const { key, changes } of causesOf(plan)) {
    const fitting = changes.filter(fits);
    const automatic = fitting.filter(isAutomatic);
    const hits = automatic.length > 0 ? automatic : fitting;
    const lead = hits.find(({ certainty }) => certainty === "certain") ?? hits[0];
    if (!lead) continue;
    const words = describe({ hits, lead, steps: () => stepsToKeep(plan, changes, hits) });
    const subjects = [lead, ...hits].map(({ before, owner }) => before ?? owner);
    // The runner lowers what rests on assumed objects alone, and says why.
    const isWarned =
      isDestroyed(lead) &&
      !isAutomatic(lead) &&
      (lead.certainty === "manual" || !subjects.every(({ assumed }) => assumed));
    const guarded = isDestroyed(lead) ? changes.filter(({ isProtected }) => isProtected) : [];
    const protection = guarded.length > 0 ? ` The config protects ${namesOf(guarded)}.` : "";
    yield {
      ...words,
      isProtected: guarded.length > 0,
      ...(isWarned && { severity: "warning" }),
      message: words.message + restOf(changes, hits) + protection,
      at: lead.place,
      related: [...relatedTo(lead, hits), ...(words.related ?? [])],
      subjects,
      cause: `change\0${key}`,
      allowDelete: patternsFor(plan, [
        ...fitting,
        ...guarded,
        ...changes.filter((change) => isDestroyed(change) && harmOf(change) < MINOR),
      ]),
    };
  }
}

/** The deletion happens by itself, at worst by a race. */
function isAutomatic({ certainty, restsOnUnknown }: Change): boolean {
  return certainty !== "manual" && !restsOnUnknown;
}

function restOf(changes: readonly Change[], hits: readonly Change[]): string {
  const told = new Set<string>();
  for (const hit of hits) for (let link: Change | undefined = hit; link; link = link.parent) told.add(idText(link.id));
  const rest = changes.filter((change) => isDestroyed(change) && !told.has(idText(change.id)));
  return rest.length > 0 ? ` ${namesOf(rest, 4)} ${byNumber(rest, "goes", "go")} too.` : "";
}

function relatedTo(lead: Change, hits: readonly Change[]): Related[] {
  const named = [...groupBy([rootCauseOf(lead), lead, ...hits], ({ id }) => idText(id)).values()].map(
    ([change]) => change,
  );
  const declarations = named.flatMap(({ id, before, after, holdsData, unknown }): Related[] => {
    if (before?.origin.chart) return templateOf(before, "came").map((related) => ({ ...related, revision: "base" }));
    const label = `${idText(id)}${holdsData ? ", which holds data," : ""} ${after ? "is still" : "was"} declared here`;
    if (after) return [{ at: placeOf(after), label }];
    return [
      {
        at: before ? placeOf(before) : (unknown?.place ?? lead.place),
        label: unknown ? "it was named here" : label,
        revision: "base",
      },
    ];
  });
  const otherEdits = [...groupBy(hits, ({ place }) => placeKey(place)).values()]
    .map(([{ place }]) => ({ at: place, label: "the same happens here" }))
    .filter(({ at }) => placeKey(at) !== placeKey(lead.place));
  return [...declarations.slice(0, MOST_RELATED), ...otherEdits.slice(0, MOST_RELATED)];
}
