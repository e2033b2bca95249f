import { isInside, listed, type Owner, type Plan, placeOf, type Report, textOf } from "../../src/kit/index.js";

const MANIFEST = /\.ya?ml$/;
const HIDDEN = /(?:^|\/)\./;

/**
 * Removals from files that no owner is seen to read, where something unseen could deploy any file. Other edits are passed
 * over: in such a repository they are most commits.
 */
export function unreadRemovals(plan: Plan): Report[] {
  const doubt = throughUnknown(plan) ?? throughOuterRoot(plan);
  const files = doubt ? withoutRead(plan, shrunkFiles(plan)) : [];
  if (!doubt || files.length === 0) return [];
  const { owner, reason, remedy, at } = doubt;
  const message = `The plan cannot say what the removal in ${listed(files)} deletes: no owner is seen to read that, but ${reason}.`;
  return [{ message, label: "may deploy more than is seen", remedy, at, subjects: [owner], key: "removal" }];
}

interface Doubt extends Pick<Report, "remedy" | "at"> {
  readonly owner: Owner;
  readonly reason: string;
}

function throughUnknown({ base, head }: Plan): Doubt | undefined {
  const owner = head.owners.find(({ key, unknowns }) => base.owner(key) && unknowns.some((it) => it.reachesAll));
  const unknown = owner?.unknowns.find(({ reachesAll }) => reachesAll);
  if (!owner || !unknown) return undefined;
  const reason = `${owner.name} may deploy it through ${unknown.reference}, which is not rendered`;
  const remedy = unknown.hint ?? "Look on the cluster at what deploys those files, and whether it prunes.";
  return { owner, reason, remedy, at: unknown.place };
}

/** A Flux Kustomization has a root above it, which is likely to apply more than that if no owner reads any file here. */
function throughOuterRoot({ base, head }: Plan): Doubt | undefined {
  const owner = head.roots.find(({ engine, root }) => engine === "flux" && root?.kind === "fallback");
  if (!owner || [...base.owners, ...head.owners].some(({ inputs }) => inputs.length > 0)) return undefined;
  const reason = `whatever applies ${owner.name} may deploy it too`;
  const remedy = "Name that root under `roots` in .gitops-lint.yaml, so that the plan can follow.";
  return { owner, reason, remedy, at: placeOf(owner.resource) };
}

/** The files that are gone, or hold fewer objects. One that was moved counts: its old path may be what is deployed. */
function shrunkFiles({ base, head, changedFiles }: Plan): string[] {
  const objectsIn = (text: string): number => text.match(/^kind:/gm)?.length ?? 0;
  return changedFiles
    .filter((file) => MANIFEST.test(file) && !HIDDEN.test(file))
    .filter((file) => !head.tree.kind(file) || objectsIn(textOf(head.tree, file)) < objectsIn(textOf(base.tree, file)));
}

function withoutRead({ base, head }: Plan, files: readonly string[]): string[] {
  if (files.length === 0) return [];
  const owners = [...base.owners, ...head.owners];
  const read = new Set(
    owners.flatMap(({ inputs, resource }) => [resource.origin.place, ...inputs].map(({ file }) => file)),
  );
  const covered = [...new Set(owners.flatMap(({ unknowns }) => unknowns.flatMap(({ paths = [] }) => paths)))];
  return files.filter((file) => !read.has(file) && !covered.some((path) => isInside(file, path)));
}
