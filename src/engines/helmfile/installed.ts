import type { Graph, Owner, Unchecked } from "../../model/index.js";
import { textOf } from "../../tree/text.js";
import { type HelmfileRelease, helmfileDetails } from "./details.js";

const LITERAL = /:\s*(true|false)\s*(?:#.*)?$/;

/** Releases whose `installed` is rewritten, where something unseen hides whether that uninstalls them. */
export function uncheckedUninstalls(base: Graph, head: Graph, changedFiles: readonly string[]): Unchecked[] {
  return head.owners.flatMap((owner) =>
    releasesOf(owner).flatMap((release): Unchecked[] => {
      const { name, namespace, installedAt: place } = release;
      if (!place || !changedFiles.includes(place.file)) return [];
      const old = releasesOf(base.owner(owner.key)).find((it) => it.name === name && it.namespace === namespace);
      if (!old || !mayTurnOff(base, head, old, release)) return [];
      const message = `The plan cannot say whether this uninstalls ${name}: \`installed\` rests on a value that is not in the repository.`;
      const hint = "Compare `helmfile list` at both revisions, run as your pipeline runs it.";
      return [{ reason: "template", reference: name, owner, place, message, hint }];
    }),
  );
}

function releasesOf(owner: Owner | undefined): readonly HelmfileRelease[] {
  return (owner && helmfileDetails(owner)?.releases) ?? [];
}

function mayTurnOff(base: Graph, head: Graph, old: HelmfileRelease, next: HelmfileRelease): boolean {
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
