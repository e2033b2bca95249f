import {
  type Graph,
  groupBy,
  type HelmfileRelease,
  listed,
  type Plan,
  placeKey,
  type Report,
  textOf,
} from "../../src/api/index.js";
import { helmfileOwners } from "../common/helmfile.js";

const LITERAL = /:\s*(true|false)\s*(?:#.*)?$/;

/** Helmfile releases whose `installed` is rewritten, where something unseen hides whether that uninstalls them. */
export function unseenSwitches(plan: Plan): Report[] {
  const earlier = new Map(helmfileOwners(plan.base).map((owner) => [owner.key, owner.details.releases]));
  const hits = helmfileOwners(plan.head).flatMap((owner) =>
    owner.details.releases.flatMap((release) => {
      const { name, namespace, installedAt: at } = release;
      if (!at || !plan.changedFiles.includes(at.file)) return [];
      const old = earlier.get(owner.key)?.find((other) => other.name === name && other.namespace === namespace);
      return old && mayTurnOff(plan, old, release) ? { owner, name, at } : [];
    }),
  );
  return Array.from(groupBy(hits, ({ at }) => placeKey(at)).values(), (group) => ({
    message: `The plan cannot say whether this uninstalls ${listed(group.map(({ name }) => name))}: \`installed\` rests on a value that is not in the repository.`,
    label: "may turn false",
    remedy: "Compare `helmfile list` at both revisions, run as your pipeline runs it.",
    at: group[0].at,
    subjects: group.map(({ owner }) => owner),
  }));
}

function mayTurnOff({ base, head }: Plan, old: HelmfileRelease, next: HelmfileRelease): boolean {
  // One that is seen to turn false is in the plan.
  if (!(old.assumed || next.assumed) || (old.installed && !next.installed)) return false;
  const [before, after] = [switchOf(base, old), switchOf(head, next)];
  const mayHaveBeenOn = (old.assumed || old.installed) && LITERAL.exec(before)?.[1] !== "false";
  return before !== after && mayHaveBeenOn && LITERAL.exec(after)?.[1] !== "true";
}

/** The line as it is written. With none, a release is installed. */
function switchOf({ tree }: Graph, { installedAt }: HelmfileRelease): string {
  const line = installedAt?.line ? textOf(tree, installedAt.file).split("\n")[installedAt.line - 1] : undefined;
  return /\binstalled(?:Template)?:.*/.exec(line ?? "")?.[0].trim() ?? "installed: true";
}
