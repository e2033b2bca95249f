import { enforceLimit, placeOf } from "../../../../model/index.js";
import { isMapping, type KeyPath, type Mapping, mappingAt, withValue } from "../../../../util/index.js";
import { fill, type Parameters, Stop } from "../template.js";
import { clusterRows } from "./clusters.js";
import { type ChildRows, matrixRows, mergeRows } from "./combine.js";
import { gitRows } from "./git.js";
import { listRows } from "./list.js";
import { type Generation, type GeneratorBlock, type Row, selectorOf } from "./row.js";

/** The keys of an entry of `generators` that name a generator. There is one, as a rule. */
export function generatorKinds(entry: Mapping): string[] {
  return Object.keys(entry).filter((key) => key !== "selector" && isMapping(entry[key]));
}

/** The rows of one generator that pass the selector beside it. Throws `Stop`. */
export function generate(entry: Mapping, kind: string, at: KeyPath, generation: Generation, outer?: Parameters): Row[] {
  const filled = outer ? filledFrom(outer, entry, kind, at, generation) : entry;
  const rows = rowsOf(kind, { fields: mappingAt(filled, kind) ?? {}, at: [...at, kind], outer }, generation);
  enforceLimit("generatorRows", rows.length, generation.set.origin.place.file);
  const selects = selectorOf({ fields: entry, at }, generation);
  return rows.filter(({ params }) => selects(params));
}

/** `values` wait for the generator's own rows, and nested generators are filled in their turn. */
function filledFrom(
  outer: Parameters,
  entry: Mapping,
  kind: string,
  at: KeyPath,
  { set, syntax }: Generation,
): Mapping {
  const { values, generators, ...fields } = mappingAt(entry, kind) ?? {};
  const filled = mappingAt(fill(fields, outer, syntax, (path) => placeOf(set, ...at, kind, ...path)));
  return withValue(entry, [kind], { ...filled, values, generators });
}

function rowsOf(kind: string, block: GeneratorBlock, generation: Generation): Row[] {
  const childRows: ChildRows = (index, row) => {
    const child = mappingAt(block.fields, "generators", index) ?? {};
    const [childKind = "empty"] = generatorKinds(child);
    const { outer } = block;
    const both = row && outer && { params: { ...row.params, ...outer.params }, assumed: row.assumed || outer.assumed };
    return generate(child, childKind, [...block.at, "generators", index], generation, both ?? row ?? outer);
  };
  switch (kind) {
    case "list":
      return listRows(block, generation);
    case "git":
      return gitRows(block, generation);
    case "clusters":
      return clusterRows(block, generation);
    case "matrix":
      return matrixRows(block, childRows, generation);
    case "merge":
      return mergeRows(block, childRows, generation);
    default: {
      const hint = "It asks a service for its rows. Declare an Application that it makes under `roots` in the config.";
      throw new Stop({
        unknown: { reason: "generator", reference: kind, place: placeOf(generation.set, ...block.at), hint },
      });
    }
  }
}
