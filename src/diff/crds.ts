import type { Manifest } from "../model/index.js";
import {
  isMapping,
  isSameValue,
  listAt,
  type Mapping,
  mappingAt,
  type Value,
  valueAt,
  withValue,
} from "../util/index.js";

/** A schema with more fields than this is summarised. */
const LARGE = 30;
const MOST_NAMED = 10;

/** A field's own attributes, by its path. */
type SchemaFields = Map<string, Mapping>;

/** Two revisions of a CRD. A large schema gives way to its number of fields, and to the names of those that change. */
export function summarisedCrds(old?: Manifest, next?: Manifest): [old?: Manifest, next?: Manifest] {
  const [before, after] = [schemasOf(old), schemasOf(next)];
  if (![...before.values(), ...after.values()].some(({ size }) => size > LARGE)) return [old, next];
  const summarised = (crd: Manifest, own: Map<Value | undefined, SchemaFields>, earlier?: typeof own): Manifest => {
    const versions = listAt(crd, "spec", "versions")
      .filter(isMapping)
      .map((version) => {
        const [fields = new Map(), other] = [own.get(version.name), earlier?.get(version.name)];
        return { ...version, schema: { fields: fields.size, ...(other && differences(other, fields)) } };
      });
    return withValue(crd, ["spec", "versions"], versions);
  };
  return [old && summarised(old, before), next && summarised(next, after, before)];
}

function schemasOf(crd: Manifest | undefined): Map<Value | undefined, SchemaFields> {
  return new Map(
    listAt(crd, "spec", "versions").map((version) => {
      const fields: SchemaFields = new Map();
      collect(mappingAt(version, "schema", "openAPIV3Schema"), "", fields);
      return [valueAt(version, "name"), fields];
    }),
  );
}

function collect(schema: Mapping | undefined, path: string, fields: SchemaFields): void {
  if (!schema) return;
  const { properties, items, ...own } = schema;
  fields.set(path || ".", own);
  collect(mappingAt(items), `${path}[]`, fields);
  for (const [name, field] of Object.entries(mappingAt(properties) ?? {}))
    collect(mappingAt(field), `${path}.${name}`, fields);
}

function differences(old: SchemaFields, next: SchemaFields): Mapping {
  // What lies below a field that comes or goes is not named again.
  const onlyIn = (one: SchemaFields, other: SchemaFields): string[] =>
    [...one.keys()].filter((path) => !other.has(path) && other.has(path.replace(/(?:\[\]|\.[^.[]*)$/, "") || "."));
  const edited = [...next.keys()].filter((path) => old.has(path) && !isSameValue(old.get(path), next.get(path)));
  const lists = Object.entries({ added: onlyIn(next, old), removed: onlyIn(old, next), edited });
  return Object.fromEntries(
    lists
      .filter(([, paths]) => paths.length > 0)
      .map(([name, paths]) => [
        name,
        paths.length > MOST_NAMED ? [...paths.slice(0, MOST_NAMED), `and ${paths.length - MOST_NAMED} more`] : paths,
      ]),
  );
}
