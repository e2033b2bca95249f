import { type Graph, type Input, isExternal, type Owner, type Place, sourceOfFile } from "../model/index.js";

/**
 * The place itself or, for one outside the repository, the nearest line of the repository that brings it in. `owner`
 * is where to look first, and may be one of another revision.
 */
export function localPlace(graph: Graph, place: Place, owner?: Owner): Place {
  if (!isExternal(place.file)) return place;
  const near = owner && (graph.owner(owner.key) ?? owner);
  const found = near && throughParents(place, near);
  if (found && !isExternal(found.file)) return found;
  const reader = graph.owners.find(({ inputs }) => inputs.some((input) => isFromSource(place, input)));
  const read = reader && throughParents(place, reader);
  if (read && !isExternal(read.file)) return read;
  return near ? ownPlace(near) : place;
}

function throughParents(place: Place, owner: Owner): Place {
  let at = place;
  for (let current: Owner | undefined = owner; current; current = current.parent) {
    // A source is read after the one that names it, so each step leads to an earlier input.
    let inputs = current.inputs.filter(({ external }) => external);
    while (isExternal(at.file)) {
      const from = at;
      const ofSource = inputs.filter((input) => isFromSource(from, input));
      const input = ofSource.find(({ file }) => from.file.startsWith(file)) ?? ofSource[0];
      if (!input?.place) break;
      at = input.place;
      inputs = inputs.slice(0, inputs.indexOf(input));
    }
  }
  return at;
}

function isFromSource({ file }: Place, input: Input): boolean {
  return input.external !== undefined && sourceOfFile(input.file) === sourceOfFile(file);
}

/** The path of the nearest owner that this repository declares. */
function ownPlace(owner: Owner): Place {
  const place = owner.sources[0]?.place ?? owner.resource.origin.place;
  return isExternal(place.file) && owner.parent ? ownPlace(owner.parent) : place;
}
