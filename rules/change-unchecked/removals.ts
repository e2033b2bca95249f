import { isInside, listed, type Plan, type Report, textOf } from "../../src/kit/index.js";

const MANIFEST = /\.ya?ml$/;
const HIDDEN = /(?:^|\/)\./;

/**
 * Removals from files that no owner is seen to read, where an unknown could deploy any file. Other edits are passed
 * over: in such a repository they are most commits.
 */
export function unreadRemovals(plan: Plan): Report[] {
  const [reader] = plan.head.owners.flatMap((owner) => {
    const unknown = plan.base.owner(owner.key) && owner.unknowns.find(({ reachesAll }) => reachesAll);
    return unknown ? [{ owner, unknown }] : [];
  });
  const files = reader ? withoutRead(plan, shrunkFiles(plan)) : [];
  if (!reader || files.length === 0) return [];
  const { owner, unknown } = reader;
  return [
    {
      message: `The plan cannot say what the removal in ${listed(files)} deletes: no owner is seen to read that, but ${owner.name} may deploy it through ${unknown.reference}, which is not rendered.`,
      label: "not rendered",
      remedy: unknown.hint ?? "Look on the cluster at what deploys those files, and whether it prunes.",
      at: unknown.place,
      subjects: [owner],
      key: "removal",
    },
  ];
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
