import { localPlace } from "../graph/places.js";
import { type Coverage, type Graph, hintOf, placeKey } from "../model/index.js";
import { remember } from "../util/index.js";
import { locate } from "../yaml/locate.js";

export function coverageOf(graph: Graph): Coverage {
  const { tree, owners, clusters } = graph;
  const lines = new Map<string, number>();
  const unknowns = owners.flatMap((owner) =>
    owner.unknowns.map(({ reason, reference, hint, place: written }) => {
      const place = localPlace(graph, written, owner);
      return {
        owner: owner.name,
        cluster: owner.cluster.name,
        reason,
        reference,
        hint: hintOf({ reason, hint }),
        file: place.file,
        // Most reports show only a few of them, and a position costs a slow parse.
        get line(): number {
          return remember(lines, placeKey(place), () => locate(tree, place).line);
        },
      };
    }),
  );
  return {
    files: tree.files.length,
    clusters: clusters.size,
    owners: owners.length,
    complete: owners.filter((owner) => owner.unknowns.length === 0).length,
    unknowns,
  };
}
