import { idOf } from "../../../kubernetes/manifest.js";
import { type Declared, declaredResources } from "../../../kustomize/outermost.js";
import {
  type Graph,
  idKey,
  type ObjectId,
  type Place,
  placeKey,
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
export function dependenciesOf(tree: Tree, roots: readonly Root[], kustomizations: readonly Declared[]): Root[] {
  const isRoot = ({ origin }: Resource): boolean =>
    roots.some(({ resource }) => placeKey(resource.origin.place) === placeKey(origin.place));
  const soleNamed = (id: ObjectId): Declared[] => {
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

/** The Kustomizations that prune, and that lie apart from all that is seen to be applied: someone may apply them by hand. */
export function unappliedKustomizations({ tree, owners }: Graph): { resource: Resource; directory: string }[] {
  const applied = new Set(owners.map(({ resource }) => placeKey(resource.origin.place)));
  const paths = owners.flatMap(({ sources }) => sources.flatMap(({ directory }) => directory ?? []));
  const isApart = (place: Place): boolean =>
    !applied.has(placeKey(place)) && !paths.some((path) => isInside(place.file, path));
  return declaredResources(tree, [KUSTOMIZE_GROUP], isKustomization)
    .filter(({ resource }) => kustomizationSpec(resource.manifest).prune && isApart(resource.origin.place))
    .map(({ resource }) => ({ resource, directory: pathOf(resource) }));
}
