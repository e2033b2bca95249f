import { localPlace } from "../graph/places.js";
import { firstDifference } from "../kubernetes/difference.js";
import { nameOf, namespaceOf } from "../kubernetes/manifest.js";
import {
  type AppliedObject,
  type Inclusion,
  type Owner,
  type Place,
  placeKey,
  placeOf,
  type Source,
  type Tree,
  type Unknown,
} from "../model/index.js";
import { ancestorsOf, isInside } from "../tree/paths.js";
import { groupBy, isSameValue, listAt, type Value, valueAt } from "../util/index.js";
import { loadYaml } from "../yaml/parse.js";
import { isSameInChart, placeOfLoss } from "./charts/edit-place.js";
import { externalInputsOf } from "./external-inputs.js";
import type { Sides } from "./sides.js";

/** Finds the head's line nearest the reason why an owner stops rendering something. */
export class CausePlaces {
  readonly #arrivals: ReadonlyMap<string, readonly AppliedObject[]>;

  /** `arrivals` are the objects that are new to the owner. */
  constructor(
    readonly sides: Sides,
    readonly old: Owner,
    readonly next: Owner,
    arrivals: readonly AppliedObject[],
  ) {
    this.#arrivals = groupBy(arrivals, sourceOf);
  }

  ofObject(object: AppliedObject): Place {
    const { place, via, chart } = object.origin;
    const patch = this.next.removed.find(({ resource }) =>
      chart ? isSameInChart(resource, object) : placeKey(resource.origin.place) === placeKey(place),
    );
    const edit =
      patch?.place ??
      placeOfLoss(this.sides, object, this.next) ??
      this.#newVersion(object) ??
      this.#editedIdentity(object);
    return this.#existing(edit ?? this.#lostEntry(via) ?? this.#path(place.file));
  }

  ofUnknown({ place, via }: Unknown): Place {
    return this.#existing(this.#lostEntry(via) ?? this.#lostEntry({ place, target: "" }) ?? this.#path(place.file));
  }

  /** The edit to the owner's own manifest. */
  ofSpec(): Place {
    const moved = this.next.sources.find(({ path }, index) => path !== this.old.sources[index]?.path);
    return this.#existing(moved?.place ?? this.#editedSpec() ?? placeOf(this.next.resource));
  }

  /** The field by which the same document makes an object of another name or namespace at the head. */
  #editedIdentity(object: AppliedObject): Place | undefined {
    const alike = this.#arrivals.get(sourceOf(object)) ?? [];
    const renamed =
      alike.find(({ id }) => id.name === object.id.name) ??
      alike.find(({ origin }) => origin.place.document === object.origin.place.document);
    if (!renamed) return undefined;
    // A chart that is not edited gives other names only through its owner's spec, or a transformer.
    if (object.origin.chart && !renamed.origin.edit) return this.#editedSpec();
    const [before, after] = [object.manifest, renamed.manifest];
    if (namespaceOf(before) !== namespaceOf(after) && namespaceOf(after))
      return placeOf(renamed, "metadata", "namespace");
    return nameOf(before) === nameOf(after) ? this.#editedSpec() : placeOf(renamed, "metadata", "name");
  }

  /** The field that chooses another version of the source outside the repository from which the object came. */
  #newVersion(object: AppliedObject): Place | undefined {
    for (const { file, external } of externalInputsOf(object)) {
      const next = this.next.inputs.find((input) => input.external?.identity === external?.identity);
      if (next && next.file !== file) return next.external?.version ?? next.place;
    }
    return undefined;
  }

  /** The outermost list on the way to the object that no longer has the entry. */
  #lostEntry(outermost: Inclusion | undefined): Place | undefined {
    for (let via = outermost; via; via = via.inner) {
      const { file, document, path = [] } = via.place;
      if (typeof path.at(-1) !== "number") continue;
      const list = { file, document, path: path.slice(0, -1) };
      if (this.sides.after.tree.kind(file) !== "file" || !this.next.inputs.some((input) => input.file === file))
        continue;
      const entry = valueAt(documentAt(this.sides.before.tree, list), ...path);
      const entries = listAt(documentAt(this.sides.after.tree, list), ...list.path);
      if (entry !== undefined && !entries.some((other) => isSameValue(other, entry))) return list;
    }
    return undefined;
  }

  /** The owner's path; for one that has none, the edit to its spec. */
  #path(file: string): Place {
    const { sources, resource } = this.next;
    const source = sources.find(({ directory }) => directory !== undefined && isInside(file, directory)) ?? sources[0];
    return source?.place ?? this.#editedSpec() ?? placeOf(resource);
  }

  #editedSpec(): Place | undefined {
    const field = firstDifference(this.old.resource.manifest.spec, this.next.resource.manifest.spec);
    return field && placeOf(this.next.resource, "spec", ...field);
  }

  #existing(place: Place): Place {
    return atHead(this.sides, this.old.sources, localPlace(this.sides.after, place, this.next));
  }
}

function sourceOf({ id, origin }: AppliedObject): string {
  return `${id.group}/${id.kind}\0${origin.place.file}`;
}

function documentAt(tree: Tree, { file, document = 0 }: Place): Value | undefined {
  return loadYaml(tree, file).documents[document];
}

/** A finding must sit in a file that the head has. If the file of `place` is gone, this gives the nearest that is left. */
export function atHead({ after: { tree } }: Sides, sources: readonly Source[], place: Place): Place {
  if (tree.kind(place.file) === "file") return place;
  const nearby = [...sources.flatMap(({ directory }) => directory ?? []), ...ancestorsOf(place.file)];
  const directory = nearby.find((path) => tree.kind(path) === "directory") ?? ".";
  const files = tree.files.filter((file) => isInside(file, directory));
  return { file: files.find((file) => /\.ya?ml$/.test(file)) ?? files[0] ?? place.file };
}
