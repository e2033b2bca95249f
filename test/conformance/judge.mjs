const nameOf = ({ kind, namespace, name }) => [kind, namespace, name].filter(Boolean).join("/");

/**
 * Where the plan and the cluster disagree. A scenario's `outcome` is what it exists to show, so that one in which
 * nothing happened cannot pass, nor can a plan that calls every deletion possible.
 */
export function disagreements(outcome, { vanished, plan }) {
  const gone = new Set(vanished.map(nameOf));
  const automatic = plan.filter(
    ({ action, certainty }) => ["delete", "replace"].includes(action) && certainty !== "manual",
  );
  const planned = new Map(automatic.map(({ object, certainty }) => [nameOf(object), certainty]));
  const problems = [];
  for (const name of gone) if (!planned.has(name)) problems.push(`${name} vanished, but the plan lacks it`);
  for (const [name, certainty] of planned) {
    if (gone.has(name)) continue;
    if (certainty === "certain" || outcome !== "races")
      problems.push(`${name} is planned as ${certainty}, but survived`);
  }
  if (outcome === "deletes" && gone.size === 0) problems.push("nothing vanished, though the scenario is to delete");
  if (outcome === "preserves" && gone.size > 0) problems.push("something vanished, though the scenario is to preserve");
  if (outcome === "races" && ![...planned.values()].includes("possible")) problems.push("the plan shows no race");
  return problems;
}
