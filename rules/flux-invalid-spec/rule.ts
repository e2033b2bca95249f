import { defineRule, fieldName, idText, placeOf, specProblems } from "../../src/api/index.js";
import { isCheckedByServer, isTainted, stallOf } from "../common/refusals.js";

export default defineRule({
  id: "flux-invalid-spec",
  severity: "error",
  summary: "A Flux object does not fit its CRD, so the cluster refuses it.",
  *check({ graph }) {
    for (const object of graph.objects) {
      if (!object.id.group.endsWith(".toolkit.fluxcd.io")) continue;
      for (const { path, message, remedy, certain } of specProblems(object)) {
        if (!isCheckedByServer(object) || isTainted(object, path)) continue;
        const outcome = certain
          ? "The cluster refuses it"
          : "Unless a newer Flux has that field, the cluster refuses it";
        yield {
          severity: certain ? undefined : "warning",
          message: `${idText(object.id)} ${message}. ${outcome}, ${stallOf(object)}.`,
          remedy,
          at: placeOf(object, ...path),
          label: certain ? "the CRD refuses this" : "no such field",
          subjects: [object],
          key: fieldName(path),
          group: message,
        };
      }
    }
  },
});
