import {
  asDict,
  asString,
  Dict,
  ExecError,
  type GoValue,
  isNil,
  isTrue,
  known,
  type Library,
  orUnknown,
  UnknownValue,
} from "../data.js";
import { formatValue } from "../format.js";

/** Sprig's dictionaries. Go lists keys and values in a random order, of which sorted is one. */
export const DICTS: Library = {
  dict: (...items) => {
    const dict = new Dict();
    for (let at = 0; at < items.length; at += 2)
      dict.set(formatValue(items[at]), at + 1 < items.length ? items[at + 1] : "");
    return dict;
  },
  get: (dict, key) => (asDict(dict).has(asString(key)) ? asDict(dict).get(asString(key)) : ""),
  set: (dict, key, value) =>
    isNil(dict) ? new ExecError("assignment to nil map") : asDict(dict).set(asString(key), value),
  unset: (dict, key) => {
    asDict(dict).delete(asString(key));
    return dict;
  },
  hasKey: (dict, key) => asDict(dict).has(asString(key)),
  pluck: (key, ...dicts) => {
    const name = asString(key);
    return dicts.map(asDict).flatMap((dict) => (dict.has(name) ? [dict.get(name)] : []));
  },
  keys: (...dicts) => dicts.flatMap((dict) => asDict(dict).sorted()).map(([key]) => key),
  values: (dict) =>
    asDict(dict)
      .sorted()
      .map(([, value]) => value),
  pick: (dict, ...keys) => filtered(dict, keys, true),
  omit: (dict, ...keys) => filtered(dict, keys, false),
  merge: (target, ...sources) => sources.reduce<Dict>((all, next) => merge(all, asDict(next), false), asDict(target)),
  mergeOverwrite: (target, ...sources) =>
    sources.reduce<Dict>((all, next) => merge(all, asDict(next), true), asDict(target)),
  dig: (first, second, third, ...more) => {
    const args = [first, second, third, ...more];
    let current = args.at(-1);
    for (const key of args.slice(0, -2).map(asString)) {
      const dict = known(current);
      if (!(dict instanceof Dict)) return new ExecError("dig reached something that is not a map");
      if (!dict.has(key)) return args.at(-2);
      current = dict.get(key);
    }
    return current;
  },
};

function filtered(dict: GoValue, keys: readonly GoValue[], keep: boolean): Dict {
  const named = new Set(keys.map(asString));
  return new Dict([...asDict(dict)].filter(([key]) => named.has(key) === keep));
}

/** Maps merge deeply. Without `overwrite`, only what is empty in the target is filled. */
function merge(target: Dict, source: Dict, overwrite: boolean): Dict {
  for (const [key, entry] of [...source]) {
    const [old, value] = [orUnknown(target.get(key)), orUnknown(entry)];
    if (old instanceof Dict && value instanceof Dict) merge(old, value, overwrite);
    else if (old instanceof UnknownValue && (!overwrite || value instanceof Dict)) target.set(key, old);
    else if (old instanceof Dict && value instanceof UnknownValue) old.unknown = value;
    else if (overwrite || (!isNil(value) && !isTrue(old))) target.set(key, value);
  }
  return target;
}
