import { idOf, nameOf } from "../../../kubernetes/manifest.js";
import { declaredResources, type HandApplied } from "../../../kustomize/outermost.js";
import {
  type Graph,
  idKey,
  type ObjectId,
  type Place,
  type PossibleOwner,
  placeKey,
  placeOf,
  type Resource,
  type Root,
  type Tree,
} from "../../../model/index.js";
import { isInside } from "../../../tree/paths.js";
import { isKustomization, KUSTOMIZE_GROUP } from "../api.js";
import { fluxDependencies } from "../dependencies.js";
import { kustomizationSpec } from "../spec.js";
import { fallbackRoots } from "./fallback.js";
import { pathOf } from "./found.js";

/** A root cannot wait for what it applies itself, so its dependencies were put on its cluster some other way. */
export function dependenciesOf(tree: Tree, roots: readonly Root[], kustomizations: readonly HandApplied[]): Root[] {
  const isRoot = ({ origin }: Resource): boolean =>
    roots.some(({ resource }) => placeKey(resource.origin.place) === placeKey(origin.place));
  const soleNamed = (id: ObjectId): HandApplied[] => {
    const namesakes = kustomizations.filter(
      ({ resource }) => idKey(idOf(resource.manifest)) === idKey(id) && !isRoot(resource),
    );
    return namesakes.length === 1 ? namesakes : [];
  };
  return roots.flatMap(({ resource, cluster }) =>
    fluxDependencies(resource).flatMap(({ id }) =>
      fallbackRoots(tree, soleNamed(id)).map((root) => ({ ...root, cluster })),
    ),
  );
}

/** Kustomizations that may be applied by hand, and the unseen root above Kustomizations that read nothing here. */
export function possibleOwners(graph: Graph): PossibleOwner[] {
  // One whose directory leaves git was switched off, and is being tidied away.
  const byHand = unappliedKustomizations(graph)
    .filter(({ directory }) => directory !== "." && graph.tree.kind(directory) === "directory")
    .map(
      ({ resource, directory }): PossibleOwner => ({
        reason: "no-owner",
        reference: directory,
        place: placeOf(resource),
        explanation: `Kustomization ${nameOf(resource.manifest)} deploys it, if that is applied by hand`,
        hint: "If it is applied, name its path under `roots` in .gitops-lint.yaml, so that the plan can follow.",
        reaches: (file) => isInside(file, directory),
      }),
    );
  const owner = graph.roots.find(({ engine, root }) => engine === "flux" && root?.kind === "fallback");
  if (!owner || graph.owners.some(({ inputs }) => inputs.length > 0)) return byHand;
  const explanation = `whatever applies ${owner.name} may deploy it too`;
  const hint = "Name that root under `roots` in .gitops-lint.yaml, so that the plan can follow.";
  const place = placeOf(owner.resource);
  return [...byHand, { reason: "no-owner", reference: owner.name, owner, place, explanation, hint }];
}

/** The Kustomizations that prune, and that lie apart from all that is seen to be applied: someone may apply them by hand. */
function unappliedKustomizations({ tree, owners }: Graph): { resource: Resource; directory: string }[] {
  const applied = new Set(owners.map(({ resource }) => placeKey(resource.origin.place)));
  const paths = owners.flatMap(({ sources }) => sources.flatMap(({ directory }) => directory ?? []));
  const isApart = (place: Place): boolean =>
    !applied.has(placeKey(place)) && !paths.some((path) => isInside(place.file, path));
  return declaredResources(tree, [KUSTOMIZE_GROUP], isKustomization)
    .filter(({ resource }) => kustomizationSpec(resource.manifest).prune && isApart(resource.origin.place))
    .map(({ resource }) => ({ resource, directory: pathOf(resource) }));
}
