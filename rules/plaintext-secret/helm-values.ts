import {
  exposureOf,
  type Field,
  forEachLeaf,
  type Graph,
  type KeyPath,
  type Mapping,
  placeKey,
  remember,
  stringAt,
  textOf,
  type ValueLayer,
} from "../../src/api/index.js";

/** Narrower than the names that are masked: in values, a `secret` or `credentials` is mostly the name of a Secret. */
const PASSWORD_KEY =
  /(?:pass(?:word|wd|phrase)|[._]pass|token|(?:client|app|jwt).?secret|(?:api|secret.?access|encryption).?key)$/i;
/** Below such a key, values name the entries of a Secret. */
const POINTS_AT_SECRET = /^(?:existing|secretKeys$|keys$|keyMapping$)|Ref$|From$/;
/** Words joined as in the name of a Secret, a key or a variable, or a path. */
const NAME =
  /^(?:[a-z]+\d?(?:[-_./:]+[a-z]+\d?)+|[A-Z]+(?:_[A-Z\d]+)+|[a-z-]+\/[A-Za-z_]+|\.{0,2}\/[\w./-]+|(?:[a-z]+[A-Z])?[a-z]*(?:assword|oken))$/;
/** Prose, a hash as `crypt` writes it, or a request to fill one in. */
const NO_PASSWORD = /\s|^\$\w{1,8}\$|^change.?me/i;
const SHORTEST_TOKEN = 10;

/** The passwords and tokens that are written out in the values of the charts that are deployed, rendered or not. */
export function literalPasswords({ owners, tree }: Graph): Field[] {
  const searched = new Map<Mapping, Omit<Field, "place">[]>();
  const found = new Map<string, Field>();
  const layers = owners.flatMap(({ charts = [], unknowns }): ValueLayer[] => [
    ...charts.flatMap((chart) => chart.values()),
    ...unknowns.flatMap(({ values }) => values ?? []),
  ]);
  for (const layer of layers.filter(({ secret }) => !secret)) {
    for (const { path, value } of remember(searched, layer.values, () => passwordsIn(layer.values))) {
      const place = layer.placeOf(...path);
      // What a variable or a template supplies is not in this file, and another repository's files are not ours.
      if (tree.kind(place.file) === "file" && textOf(tree, place.file).includes(String(value)))
        found.set(placeKey(place), { path, value, place });
    }
  }
  return [...found.values()];
}

function passwordsIn(values: Mapping): Omit<Field, "place">[] {
  const fields: Omit<Field, "place">[] = [];
  forEachLeaf(values, (value, path) => {
    if (typeof value === "string" && isPassword(keyOf(values, path), value, path))
      fields.push({ path: [...path], value });
  });
  return fields;
}

/** An `env` entry has its name beside its value. */
function keyOf(values: Mapping, path: KeyPath): string {
  const key = String(path.at(-1));
  return (key === "value" && (stringAt(values, ...path.slice(0, -1), "name") ?? String(path.at(-2)))) || key;
}

function isPassword(key: string, value: string, path: KeyPath): boolean {
  const inUrl = value.includes("@") ? /^\S+:\/\/[^\s/:@]*:([^\s/@]+)@\S+$/.exec(value)?.[1] : undefined;
  if (inUrl === undefined && !PASSWORD_KEY.test(key)) return false;
  const [name, text] = inUrl === undefined ? [key, value] : ["password", inUrl];
  if (NAME.test(text) || NO_PASSWORD.test(text) || path.some((part) => POINTS_AT_SECRET.test(String(part))))
    return false;
  // A person may choose a short password, but no one issues a short token.
  return (
    (/pass/i.test(name) || text.length >= SHORTEST_TOKEN) && exposureOf({ path: [name], value: text }) === "credential"
  );
}
