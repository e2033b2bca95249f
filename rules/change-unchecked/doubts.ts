import {
  isInside,
  nameOf,
  type Owner,
  type Plan,
  placeOf,
  type Report,
  type Source,
  textOf,
  unappliedKustomizations,
} from "../../src/api/index.js";

export const MANIFEST = /\.ya?ml$/;

interface Doubt extends Pick<Report, "remedy" | "at"> {
  readonly owner: Owner;
  readonly reason: string;
  /** If it reaches only some. */
  readonly files?: readonly string[];
}

/** Something unseen that could deploy files which no owner is seen to read. */
export function doubtOver(plan: Plan, unread: readonly string[]): Doubt | undefined {
  return (
    throughUnknown(plan) ??
    throughSource(plan, unread) ??
    throughBrokenParent(plan) ??
    throughUnapplied(plan, unread) ??
    throughOuterRoot(plan)
  );
}

function throughUnknown({ base, head }: Plan): Doubt | undefined {
  const owner = head.owners.find(({ key, unknowns }) => base.owner(key) && unknowns.some((it) => it.reachesAll));
  const unknown = owner?.unknowns.find(({ reachesAll }) => reachesAll);
  if (!owner || !unknown) return undefined;
  const reason = `${owner.name} may deploy it through ${unknown.reference}, which is not rendered`;
  const remedy = unknown.hint ?? "Look on the cluster at what deploys those files, and whether it prunes.";
  return { owner, reason, remedy, at: unknown.place };
}

/** Too few of its paths fit for the source to be taken for this repository, but this one does. */
function throughSource({ head }: Plan, unread: readonly string[]): Doubt | undefined {
  const isStated = (reference: string): boolean => head.settings.sources.some(({ url }) => reference.startsWith(url));
  for (const owner of head.owners) {
    const unknown = owner.unknowns.find(
      ({ reason, reference }) => reason === "external-source" && !isStated(reference),
    );
    const reaches = (file: string): boolean => owner.sources.some((source) => mayAskFor(source, file));
    const files = unknown ? unread.filter(reaches) : [];
    if (!unknown || files.length === 0) continue;
    const reason = `${owner.name} deploys that path from ${unknown.reference}, which may be this repository`;
    const remedy = "List its URL under `sources` in .gitops-lint.yaml, with `external: true` if it is another.";
    return { owner, reason, remedy, at: unknown.place, files };
  }
  return undefined;
}

/** From the top, or from a directory above the file that asks. Every repository has a top, so that path tells nothing. */
function mayAskFor({ path, place }: Source, file: string): boolean {
  const wanted = `/${path}/`.replaceAll(/\/\.?(?=\/)/g, "");
  const at = `/${file}`.indexOf(wanted);
  return wanted !== "/" && at >= 0 && place.file.startsWith(file.slice(0, at));
}

/** It would have its children from the last revision that it built, if one were in reach. */
function throughBrokenParent({ head: { tree }, longBroken = [] }: Plan): Doubt | undefined {
  const mayBeParent = ({ root, id, sources }: Owner): boolean =>
    (root !== undefined && root.kind !== "fallback") ||
    tree.files.some(
      (file) =>
        MANIFEST.test(file) &&
        sources.some(({ directory }) => directory && isInside(file, directory)) &&
        textOf(tree, file).includes(`apiVersion: ${id.group}/`),
    );
  const owner = longBroken.find(mayBeParent);
  if (!owner) return undefined;
  const reason = `${owner.name} does not build, and an owner that it once applied may deploy it`;
  return {
    owner,
    reason,
    remedy: "Mend that build first. In a shallow clone, fetch more history.",
    at: placeOf(owner.resource),
  };
}

/** One that leaves git with the files was switched off, and is tidied away. */
function throughUnapplied({ head }: Plan, unread: readonly string[]): Doubt | undefined {
  const [owner] = head.roots;
  if (!owner) return undefined;
  for (const { resource, directory } of unappliedKustomizations(head)) {
    const files = directory === "." ? [] : unread.filter((file) => isInside(file, directory));
    if (files.length === 0 || head.tree.kind(directory) !== "directory") continue;
    const reason = `Kustomization ${nameOf(resource.manifest)} would prune it, if it is applied by hand`;
    const remedy = "If it is, name its path under `roots` in .gitops-lint.yaml, so that the plan can follow.";
    return { owner, reason, remedy, at: placeOf(resource), files };
  }
  return undefined;
}

/** A Flux Kustomization has a root above it, which is likely to apply more than that if no owner reads any file here. */
function throughOuterRoot({ base, head }: Plan): Doubt | undefined {
  const owner = head.roots.find(({ engine, root }) => engine === "flux" && root?.kind === "fallback");
  if (!owner || [...base.owners, ...head.owners].some(({ inputs }) => inputs.length > 0)) return undefined;
  const reason = `whatever applies ${owner.name} may deploy it too`;
  const remedy = "Name that root under `roots` in .gitops-lint.yaml, so that the plan can follow.";
  return { owner, reason, remedy, at: placeOf(owner.resource) };
}
