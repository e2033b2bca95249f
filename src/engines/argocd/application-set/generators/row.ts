import { labelSelector, matchesSelector } from "../../../../kubernetes/selector.js";
import {
  type Input,
  type Place,
  placeOf,
  type RenderContext,
  type Resource,
  type Unknown,
} from "../../../../model/index.js";
import type { KeyPath, Mapping } from "../../../../util/index.js";
import { fill, flatten, type Parameters, Stop, type Syntax } from "../template.js";

/** One set of parameters, which makes one Application. */
export interface Row extends Parameters {
  /** The generator entry that gives it. */
  readonly place: Place;
  /** Tells it from its siblings: a path, a cluster's name, `element 2`. */
  readonly label: string;
  /** For a row that stands for clusters which are not in the repository: the row of one of them. */
  readonly named?: (cluster: string) => Row;
}

/** What the generators of one ApplicationSet work with, and where they leave what they read and could not see. */
export interface Generation {
  readonly set: Resource;
  readonly syntax: Syntax;
  readonly context: RenderContext;
  readonly unknowns: Unknown[];
  readonly inputs: Input[];
}

/** A generator's own block, such as the value of `git`, and where it is in the ApplicationSet. */
export interface GeneratorBlock {
  readonly fields: Mapping;
  readonly at: KeyPath;
  /** The row of a matrix's first generator, if this is its second. */
  readonly outer?: Parameters;
}

/** The controller stops here, and leaves all of the set's Applications as they are. */
export function generatorError({ set }: Generation, at: KeyPath, message: string, remedy: string): Stop {
  return new Stop({ failure: { message, place: placeOf(set, ...at), remedy } });
}

/** The test that the `selector` of a block stands for, on labels or on a row's parameters. */
export function selectorOf({ fields, at }: GeneratorBlock, generation: Generation): (labels: Mapping) => boolean {
  const selector = labelSelector(fields.selector);
  if (selector) return (labels) => selector.length === 0 || matchesSelector(selector, flatten(labels));
  const remedy = "Use In, NotIn, Exists or DoesNotExist.";
  throw generatorError(generation, [...at, "selector"], "a selector has an operator that does not exist", remedy);
}

/** Adds the block's `values`, which are templates over the row and, in a matrix, the row before it. */
export function withValues(row: Row, { fields, at, outer }: GeneratorBlock, { set, syntax }: Generation): Row {
  if (!fields.values) return row;
  const known = { params: { ...row.params, ...outer?.params }, assumed: row.assumed || outer?.assumed === true };
  const values = fill(fields.values, known, syntax, (path) => placeOf(set, ...at, "values", ...path));
  return { ...row, params: { ...row.params, ...(syntax.goTemplate ? { values } : flatten({ values })) } };
}
