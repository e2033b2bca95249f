import {
  failsToBuild,
  type Graph,
  type Owner,
  type PossibleOwner,
  placeOf,
  type Source,
  type Unknown,
} from "../../model/index.js";
import { isInside, parentOf } from "../../tree/paths.js";
import { textOf } from "../../tree/text.js";
import { normaliseUrl } from "../../util/index.js";
import { atHead } from "../cause-place.js";
import type { InventoryHistory } from "../inventory.js";
import type { Sides } from "../sides.js";
import { hintFor } from "./hints.js";

interface OwnedUnknown {
  readonly owner: Owner;
  readonly unknown: Unknown;
}

const NAME_THE_PATHS =
  "Name the paths that are deployed under `roots` in .gitops-lint.yaml, so that the plan can follow.";

/** Whatever could deploy files that no owner is seen to read, the likeliest first. `file` is one of those. */
export function possibleOwners(sides: Sides, history: InventoryHistory, file: string): PossibleOwner[] {
  const [base, head] = [sides.before, sides.head.graph];
  if (base.owners.length + head.owners.length === 0) {
    const explanation = "what deploys this repository may be declared elsewhere";
    return [
      { reason: "no-owner", reference: file, place: atHead(sides, [], { file }), explanation, hint: NAME_THE_PATHS },
    ];
  }
  const unknowns = head.owners.flatMap((owner) => owner.unknowns.map((unknown) => ({ owner, unknown })));
  const isUnstated = ({ unknown: { reason, reference } }: OwnedUnknown): boolean =>
    reason === "external-source" && !head.settings.sources.some(({ url }) => reference.startsWith(url));
  const external = unknowns.filter(isUnstated);
  const readsNothing = [...base.owners, ...head.owners].every(({ inputs }) => inputs.length === 0);
  return [
    ...unknowns.filter(({ owner, unknown }) => unknown.reachesAll && base.owner(owner.key)).map(makerOfOwners),
    ...[...external, ...fetchedSources(head).filter(isUnstated)].map(possiblyLocalSource),
    ...brokenParents(head, history),
    ...sides.head.engines.flatMap((engine) => engine.possibleOwners?.(head) ?? []),
    ...external.filter((it) => readsNothing || isSiblingRoot(head, it)).map(repositoryOfOwners),
  ];
}

/** A download says nothing of whether its source is this repository after all, so each still counts as an unknown would. */
function fetchedSources(head: Graph): OwnedUnknown[] {
  const urls = head
    .sourceDecisions()
    .flatMap(({ url, directory }) => (directory === undefined ? normaliseUrl(url) : []))
    .filter((url) => !head.settings.checkouts.includes(url));
  return head.owners.flatMap((owner) =>
    owner.inputs.flatMap(({ external, place }): OwnedUnknown[] => {
      if (!external || !place) return [];
      const isOther = urls.includes(normaliseUrl(external.identity.replace(/(?<!:)\/\/.*/s, "")));
      return isOther ? [{ owner, unknown: { reason: "external-source", reference: external.identity, place } }] : [];
    }),
  );
}

function through({ owner, unknown }: OwnedUnknown, explanation: string, hint: string): PossibleOwner {
  const { reason, reference, place } = unknown;
  return { reason, reference, owner, place, explanation: `${owner.name} ${explanation}`, hint };
}

function makerOfOwners(it: OwnedUnknown): PossibleOwner {
  return through(it, `may deploy it through ${it.unknown.reference}, which is not rendered`, hintFor(it.unknown));
}

/** Too few of the source's paths fit for it to be taken for this repository, but a file's path may. */
function possiblyLocalSource(it: OwnedUnknown): PossibleOwner {
  const hint = "List its URL under `sources` in .gitops-lint.yaml, with `external: true` if it is another.";
  return {
    ...through(it, `deploys that path from ${it.unknown.reference}, which may be this repository`, hint),
    reaches: (file) => it.owner.sources.some((source) => mayAskFor(source, file)),
  };
}

/** A path counts from the top, or from a directory above the file that names it. The top itself tells nothing. */
function mayAskFor({ path, place }: Source, file: string): boolean {
  const wanted = `/${path}/`.replaceAll(/\/\.?(?=\/)/g, "");
  const at = `/${file}`.indexOf(wanted);
  return wanted !== "/" && at >= 0 && place.file.startsWith(file.slice(0, at));
}

function repositoryOfOwners(it: OwnedUnknown): PossibleOwner {
  return through(it, `applies ${it.unknown.reference}, where an owner of it may be declared`, NAME_THE_PATHS);
}

/** A vendor's repository does not point back here, but a root in another repository of the same account may. */
function isSiblingRoot({ settings }: Graph, { owner, unknown }: OwnedUnknown): boolean {
  const url = normaliseUrl(unknown.reference);
  return !!owner.root && settings.remotes.some((remote) => isInside(url, parentOf(normaliseUrl(remote))));
}

/** Such an owner would have its children from the last revision that it built, if one were in reach. */
function brokenParents(head: Graph, { lost }: InventoryHistory): PossibleOwner[] {
  const { tree } = head;
  const mayBeParent = ({ root, id, sources }: Owner): boolean =>
    (root !== undefined && root.kind !== "fallback") ||
    tree.files.some(
      (file) =>
        /\.ya?ml$/.test(file) &&
        sources.some(({ directory }) => directory && isInside(file, directory)) &&
        textOf(tree, file).includes(`apiVersion: ${id.group}/`),
    );
  const broken = [...lost].flatMap((key) => head.owner(key) ?? []).filter(failsToBuild);
  return broken.filter(mayBeParent).map((owner) => ({
    reason: "build-failure",
    reference: owner.name,
    owner,
    place: placeOf(owner.resource),
    explanation: `${owner.name} does not build, and an owner that it once applied may deploy it`,
    hint: "Mend that build first. In a shallow clone, fetch more history.",
  }));
}
