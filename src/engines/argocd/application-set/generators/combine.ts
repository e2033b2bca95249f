import { mergeValues } from "../../../../helm/index.js";
import { enforceLimit, placeOf } from "../../../../model/index.js";
import { type KeyPath, listAt, type Mapping, valueAt } from "../../../../util/index.js";
import { Stop } from "../template.js";
import { type Generation, type GeneratorBlock, generatorError, type Row } from "./row.js";

/** The rows of a child generator, filled in from `outer` if there is one. Throws `Stop`. */
export type ChildRows = (index: number, outer?: Row) => Row[];

const CLUSTER_KEYS = ["name", "nameNormalized", "server"];

/** Every row of the first generator with every row that the second gives for it. */
export function matrixRows({ fields, at }: GeneratorBlock, childRows: ChildRows, generation: Generation): Row[] {
  if (listAt(fields, "generators").length !== 2) {
    throw generatorError(
      generation,
      at,
      "a matrix does not have exactly two generators",
      "Nest a second matrix to combine three.",
    );
  }
  const rows: Row[] = [];
  for (const first of childRows(0)) {
    for (const second of unlessUnknown(() => childRows(1, first), generation) ?? []) {
      const clash = Object.keys(second.params).find(
        (key) => ![undefined, second.params[key]].includes(valueAt(first.params, key)),
      );
      const assumed = first.assumed || second.assumed;
      if (clash && !assumed && !generation.syntax.goTemplate) {
        const remedy = "Rename one of them; for two git generators, set pathParamPrefix.";
        throw generatorError(generation, at, `both generators of a matrix give the parameter ${clash}`, remedy);
      }
      rows.push({
        params: overlay(second.params, first.params),
        assumed,
        place: first.place,
        label: `${first.label} with ${second.label}`,
      });
      enforceLimit("generatorRows", rows.length, first.place.file);
    }
  }
  return rows;
}

/** The rows of the first generator, each overridden by the later rows that agree with it on the merge keys. */
export function mergeRows({ fields, at }: GeneratorBlock, childRows: ChildRows, generation: Generation): Row[] {
  const keys = listAt(fields, "mergeKeys").map(String);
  const children = listAt(fields, "generators").length;
  if (children < 2 || keys.length === 0) {
    throw generatorError(generation, at, "a merge lacks mergeKeys or a second generator", "Give it both.");
  }
  const indexed = (rows: readonly Row[], index: number) => byKey(rows, keys, [...at, "generators", index], generation);
  const merged = indexed(childRows(0), 0);
  const named = [...merged.values()].find((row) => row.named)?.named;
  for (let index = 1; index < children; index++) {
    const overrides = unlessUnknown(() => childRows(index), generation);
    // What an unknown generator would override is a guess.
    if (!overrides) for (const [key, row] of merged) merged.set(key, { ...row, assumed: true });
    for (const [key, override] of indexed(overrides ?? [], index)) {
      const base = merged.get(key) ?? named?.(clusterNamedBy(override, keys));
      if (!base) continue;
      const assumed = base.assumed || override.assumed;
      const place = merged.has(key) ? base.place : override.place;
      merged.set(key, { ...base, params: overlay(base.params, override.params), assumed, place });
    }
  }
  return [...merged.values()];
}

/** A row that overrides an unknown cluster's is evidence that there is such a cluster. */
function clusterNamedBy({ params }: Row, keys: readonly string[]): string {
  const identifying = CLUSTER_KEYS.find((key) => keys.includes(key));
  if (identifying) return String(valueAt(params, identifying));
  return `\${cluster${keys.map((key) => `:${key}=${valueAt(params, key)}`).join("")}}`;
}

function byKey(rows: readonly Row[], keys: readonly string[], at: KeyPath, generation: Generation): Map<string, Row> {
  const indexed = new Map<string, Row>();
  for (const row of rows) {
    const key = JSON.stringify(keys.map((name) => valueAt(row.params, name)));
    const twin = indexed.get(key);
    if (twin && !twin.assumed && !row.assumed) {
      const message = `${twin.label} and ${row.label} have the same merge keys`;
      const remedy = "Keep one row for each value of the merge keys.";
      throw new Stop({ failure: { message, place: row.place, other: placeOf(generation.set, ...at), remedy } });
    }
    indexed.set(key, row);
  }
  return indexed;
}

function overlay(base: Mapping, override: Mapping): Mapping {
  return mergeValues(base, override);
}

/** Notes an unknown and carries on. A failure still ends the set. */
export function unlessUnknown<T>(work: () => T, { unknowns }: Generation): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Stop && "unknown" in error.outcome)) throw error;
    unknowns.push(error.outcome.unknown);
    return undefined;
  }
}
