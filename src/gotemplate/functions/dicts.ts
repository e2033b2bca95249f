import {
  asDict,
  asString,
  chargeBudget,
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
import type { Budget } from "../limits.js";
import { doubtOf, guessOf, tainted, taintedEntries } from "../taint.js";

/** Sprig's dictionaries. Go lists keys and values in a random order, of which sorted is one. */
export const DICTS: Library = {
  dict(...items) {
    const dict = new Dict();
    for (let at = 0; at < items.length; at += 2) {
      chargeBudget(items[at], this);
      dict.set(formatValue(items[at]), at + 1 < items.length ? items[at + 1] : "");
    }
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
  keys(...dicts) {
    return dicts.flatMap((dict) => entriesOf(dict, this).map(([key]) => key));
  },
  values(dict) {
    return entriesOf(dict, this).map(([, value]) => value);
  },
  pick: (dict, ...keys) => {
    const [from, names] = [asDict(dict), keys.map(asString)];
    return new Dict(names.filter((key) => from.has(key)).map((key) => [key, from.get(key)]));
  },
  omit(dict, ...keys) {
    const names = new Set(keys.map(asString));
    return new Dict(entriesOf(dict, this).filter(([key]) => !names.has(key)));
  },
  merge(target, ...sources) {
    return sources.reduce<Dict>((all, next) => merge(all, asDict(next), false, this), asDict(target));
  },
  mergeOverwrite(target, ...sources) {
    return sources.reduce<Dict>((all, next) => merge(all, asDict(next), true, this), asDict(target));
  },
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

function entriesOf(dict: GoValue, budget: Budget): [string, GoValue][] {
  budget.spend(asDict(dict).size);
  return asDict(dict).sorted();
}

/** Maps merge deeply. Without `overwrite`, only what is empty in the target is filled. */
function merge(target: Dict, source: Dict, overwrite: boolean, budget: Budget): Dict {
  budget.descend();
  budget.spend(source.size);
  for (const [key, entry] of source) {
    const [given, value] = [orUnknown(target.get(key)), orUnknown(entry)];
    const [old, guess] = [guessOf(given), guessOf(value)];
    if (old instanceof Dict && guess instanceof Dict) merge(old, asDict(taintedEntries(value)), overwrite, budget);
    else if (old instanceof UnknownValue && (!overwrite || guess instanceof Dict)) target.set(key, old);
    else if (old instanceof Dict && guess instanceof UnknownValue) old.unknown = guess;
    else if (overwrite) target.set(key, value);
    else if (!isNil(guess) && !isTrue(old)) target.set(key, tainted(value, doubtOf(given)));
  }
  budget.depth--;
  return target;
}
