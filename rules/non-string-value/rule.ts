import {
  type AppliedObject,
  defineRule,
  fieldName,
  fluxDetails,
  idText,
  isOwnLabel,
  type KeyPath,
  nonStringFields,
  placeOf,
  valueAt,
} from "../../src/api/index.js";
import { isCheckedByServer, isTainted, stallOf } from "../common/refusals.js";

export default defineRule({
  id: "non-string-value",
  severity: "error",
  summary: "A number or a boolean stands where the API takes only strings.",
  *check({ graph }) {
    for (const object of graph.objects) {
      for (const path of nonStringFields(object.manifest)) {
        if (!isCheckedByServer(object) || isTainted(object, path)) continue;
        const type = typeof valueAt(object.manifest, ...path);
        yield {
          message: `${idText(object.id)} has a ${type} at ${fieldName(path)}, which takes only a string. ${outcomeOf(object, path)}.`,
          remedy: remedyFor(object),
          at: placeOf(object, ...path),
          label: `a ${type}`,
          subjects: [object],
          key: String(path.at(-1)),
        };
      }
    }
  },
});

function outcomeOf(object: AppliedObject, path: KeyPath): string {
  return fluxDetails(object.owner) && isOwnLabel(path)
    ? "Flux then drops all of the object's labels, with no error"
    : `The cluster refuses it, ${stallOf(object)}`;
}

function remedyFor({ origin }: AppliedObject): string {
  if (origin.chart)
    return "Pipe it through quote in the template, or put quotes inside the value that the chart is given.";
  return origin.unresolvedVariables
    ? "Put it in quotes. If a variable supplies it, put them inside the variable's value: Flux drops those around an expression."
    : "Put it in quotes.";
}
