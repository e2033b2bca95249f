const OWNERS = ["Kustomization", "Application", "HelmRelease"];

const nameOf = ({ kind, namespace, name }) => [kind, namespace, name].filter(Boolean).join("/");

/**
 * Where the plans and the cluster disagree. A scenario's `outcome` is what it exists to show, so that one in which
 * nothing happened cannot pass, nor can a plan that calls every deletion possible. A random scenario has none.
 */
export function disagreements(outcome, steps) {
  const allowsSurvivors = outcome === undefined || outcome === "races" || outcome === "depends";
  const problems = steps.flatMap((step, index) =>
    departuresOf(step, allowsSurvivors).map((problem) => `change ${index + 1}: ${problem}`),
  );
  const gone = steps.flatMap(({ vanished }) => vanished);
  const isUnsure = steps.some(({ plan }) => plan.some(({ certainty }) => certainty === "possible"));
  const unexpected = {
    deletes: gone.length === 0 && "nothing vanished",
    preserves: gone.length > 0 && "something vanished",
    renames: !(gone.length > 0 && gone.every(({ kind }) => OWNERS.includes(kind))) && "not just an owner vanished",
    races: !isUnsure && "the plan shows no race",
    depends: !isUnsure && "the plan shows no doubt",
  }[outcome];
  return unexpected ? [...problems, `${unexpected}, though the scenario's outcome is "${outcome}"`] : problems;
}

function departuresOf({ vanished, plan }, allowsSurvivors) {
  const gone = new Set(vanished.map(nameOf));
  const automatic = plan.filter(
    ({ action, certainty }) => ["delete", "replace"].includes(action) && certainty !== "manual",
  );
  const planned = new Map(automatic.map(({ object, certainty }) => [nameOf(object), certainty]));
  const problems = [];
  for (const name of gone) if (!planned.has(name)) problems.push(`${name} vanished, but the plan lacks it`);
  for (const [name, certainty] of planned) {
    if (gone.has(name) || (certainty === "possible" && allowsSurvivors)) continue;
    problems.push(`${name} is planned as ${certainty}, but survived`);
  }
  return problems;
}
