import { type Change, idText, type Update } from "../model/index.js";
import { changeOf } from "./change.js";
import { applyLikelihood } from "./old-spec.js";
import { declared, type Sides } from "./sides.js";

/** The objects that lose their CRD because an update takes a component out of the controllers' installation. */
export function unserved(sides: Sides, { before, after }: Update): Change[] {
  const dropped = sides.head.engines.flatMap((engine) => engine.droppedComponents?.(before, after) ?? []);
  return dropped.flatMap(({ name, group, kinds, place }) => {
    const reason = `${idText(after.id)} no longer installs ${name}, whose CRDs go with every instance`;
    return kinds
      .flatMap((kind) => before.owner.cluster.ofKind(kind))
      .filter(({ id }) => id.group === group)
      .map((object) =>
        changeOf(object, applyLikelihood(sides, after.owner), {
          action: "delete",
          route: "component",
          place,
          reason,
          after: declared(sides.after, object),
        }),
      );
  });
}
