import { isInside, listed, type Plan, type Report, textOf } from "../../src/api/index.js";
import { doubtOver, MANIFEST } from "./doubts.js";

/** A file of which a generator may make an Application. */
const PARAMETERS = /\/[^/]*(?:values|config|app)[^/]*$/;
const HIDDEN = /(?:^|\/)\./;

/**
 * Removals from files that no owner is seen to read, where something unseen could deploy any file. Other edits are passed
 * over: in such a repository they are most commits.
 */
export function unreadRemovals(plan: Plan): Report[] {
  const unread = withoutRead(plan, shrunkFiles(plan));
  const doubt = unread.length > 0 && doubtOver(plan, unread);
  if (!doubt) return [];
  const files = doubt.files ?? unread;
  const { owner, reason, remedy, at } = doubt;
  const message = `The plan cannot say what the removal in ${listed(files)} deletes: no owner is seen to read that, but ${reason}.`;
  return [{ message, label: "may deploy more than is seen", remedy, at, subjects: [owner], key: "removal" }];
}

/** The files that hold fewer objects, or were parameters and are gone. One that was moved counts: its old path may be what is deployed. */
function shrunkFiles({ base, head, changedFiles }: Plan): string[] {
  const objectsIn = (text: string): number => text.match(/^kind:/gm)?.length ?? 0;
  return changedFiles
    .filter((file) => MANIFEST.test(file) && !HIDDEN.test(file))
    .filter(
      (file) =>
        (!head.tree.kind(file) && PARAMETERS.test(file)) ||
        objectsIn(textOf(head.tree, file)) < objectsIn(textOf(base.tree, file)),
    );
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
