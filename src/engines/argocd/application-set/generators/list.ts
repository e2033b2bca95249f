import { isUnresolvedText, placeOf } from "../../../../model/index.js";
import { forEachLeaf, isMapping, listAt, type Mapping, stringAt } from "../../../../util/index.js";
import { parseOnce } from "../../../../yaml/parse.js";
import { flatten, Stop } from "../template.js";
import { type Generation, type GeneratorBlock, generatorError, type Row } from "./row.js";

export function listRows(block: GeneratorBlock, generation: Generation): Row[] {
  const { set, syntax } = generation;
  const elements = listAt(block.fields, "elements").flatMap((element, index): Row[] => {
    if (!isMapping(element)) return [];
    const at = [...block.at, "elements", index];
    if (!syntax.goTemplate && !holdsOnlyStrings(element)) {
      const remedy = "Quote the value, or set goTemplate: true.";
      throw generatorError(generation, at, "a list element holds a value that is not a string", remedy);
    }
    const params = syntax.goTemplate ? element : flatten(element);
    return [{ params, assumed: false, place: placeOf(set, ...at), label: `element ${index + 1}` }];
  });
  return [...elements, ...yamlRows(block, generation)];
}

/** Only `values` may be a mapping, and only of strings. */
function holdsOnlyStrings(element: Mapping): boolean {
  let only = true;
  forEachLeaf(element, (leaf, path) => {
    only &&= typeof leaf === "string" && path.length === (path[0] === "values" ? 2 : 1);
  });
  return only;
}

function yamlRows({ fields, at, outer }: GeneratorBlock, generation: Generation): Row[] {
  const text = stringAt(fields, "elementsYaml");
  if (!text) return [];
  const place = placeOf(generation.set, ...at, "elementsYaml");
  const { documents, error } = parseOnce(generation.context.tree, text, place.file, "kubernetes");
  const [elements = null] = documents;
  if (error || !(elements === null || Array.isArray(elements))) {
    if (outer?.assumed || isUnresolvedText(text))
      throw new Stop({ unknown: { reason: "template", reference: "elementsYaml", place } });
    throw generatorError(
      generation,
      [...at, "elementsYaml"],
      "elementsYaml is not a list",
      "Make it give a YAML or JSON list.",
    );
  }
  return listAt(elements)
    .filter(isMapping)
    .map((params, index) => ({ params, assumed: false, place, label: `element ${index + 1}` }));
}
