import {
  baseName,
  defineRule,
  isSopsFile,
  listed,
  type Plan,
  readValues,
  type SopsMetadata,
  type Tree,
} from "../../src/api/index.js";

export default defineRule({
  id: "change-drops-sops-key",
  severity: "warning",
  summary: "No key that could decrypt a deployed file before the change can decrypt it afterwards.",
  scope: "change",
  *check({ plan }) {
    const { base, head, changedFiles } = plan;
    for (const file of changedFiles) {
      const after = metadataOf(head.tree, file);
      const before = after && metadataOf(base.tree, formerPath(plan, file));
      const [had, has] = [before?.recipients.flat() ?? [], new Set(after?.recipients.flat())];
      if (!after || had.length === 0 || has.size === 0 || had.some((key) => has.has(key))) continue;
      // An owner that is new may be on a cluster with a key of its own.
      const owners = head.owners.filter(({ key, inputs }) => base.owner(key) && inputs.some((it) => it.file === file));
      if (owners.length === 0) continue;
      yield {
        message: `None of the keys that could decrypt ${file} can do so now. Unless it has been given a new key already, ${listed(owners.map(({ name }) => name))} can no longer decrypt it, and applies nothing.`,
        remedy: [
          "1. Add the new key beside the old one, run `sops updatekeys`, and merge only that.",
          "2. Give the cluster the new private key.",
          "3. Remove the old key, then run `sops updatekeys` and `sops rotate -i`.",
        ].join("\n"),
        at: after.place,
        label: "all recipients are new",
        subjects: [file],
      };
    }
  },
});

function metadataOf(tree: Tree, file: string): SopsMetadata | undefined {
  return isSopsFile(tree, file) ? readValues(tree, file).find(({ sops }) => sops)?.sops : undefined;
}

/** A file that moves is known by the object in it, or else by being the only one of its name that leaves. */
function formerPath({ base, head, changedFiles }: Plan, file: string): string {
  if (base.tree.kind(file)) return file;
  const object = head.objects.find(({ origin }) => origin.place.file === file);
  const [same] = (object && base.clusters.get(object.owner.cluster.name)?.objects.get(object.key)) ?? [];
  const [moved, other] = changedFiles.filter((it) => !head.tree.kind(it) && baseName(it) === baseName(file));
  return same?.origin.place.file ?? (object || other ? file : (moved ?? file));
}
