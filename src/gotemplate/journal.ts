import { Dict, type GoValue } from "./data.js";
import type { Variable } from "./expression.js";
import type { Budget } from "./limits.js";
import { guessOf, type Taint, tainted } from "./taint.js";

/** The state in which a branch left the variables and maps that it changed. */
export interface Writes {
  readonly variables: ReadonlyMap<Variable, GoValue>;
  readonly maps: ReadonlyMap<Dict, ReadonlyMap<string, GoValue>>;
}

/** Remembers variables and maps as they were before a branch, so that the branch can be undone. */
export class Journal {
  readonly #variables: ReadonlyMap<Variable, GoValue>;
  readonly #maps = new Map<Dict, ReadonlyMap<string, GoValue>>();

  constructor(variables: readonly Variable[]) {
    this.#variables = new Map(variables.map((variable) => [variable, variable.value]));
  }

  /** Redoes `kept`. Whatever `other` leaves in another state is tainted. `outer` is the journal that is then open. */
  static apply(kept: Writes, other: Writes | undefined, taint: Taint, outer: Journal | undefined): void {
    for (const variable of new Set([...kept.variables.keys(), ...(other?.variables.keys() ?? [])])) {
      const valueIn = ({ variables }: Writes): GoValue =>
        variables.has(variable) ? variables.get(variable) : variable.value;
      const value = valueIn(kept);
      variable.value = other && valueIn(other) !== value ? tainted(value, taint) : value;
    }
    for (const dict of new Set([...kept.maps.keys(), ...(other?.maps.keys() ?? [])])) {
      if (outer) outer.#save(dict);
      const before = new Map(dict);
      const [entries, others] = [kept.maps.get(dict) ?? before, other && (other.maps.get(dict) ?? before)];
      dict.clear();
      for (const [key, value] of entries)
        dict.set(key, others && others.get(key) !== value ? tainted(value, taint) : value);
    }
  }

  /** Saves the maps that `set`, `unset` or a merge may change when it is given these arguments. */
  saveMaps([target, ...sources]: readonly GoValue[], budget: Budget): void {
    const dict = guessOf(target);
    if (!(dict instanceof Dict)) return;
    budget.spend(this.#maps.has(dict) ? 1 : dict.size);
    this.#save(dict);
    // The second argument of `set` and `unset` is a key.
    if (typeof sources[0] === "string") return;
    for (const source of sources.map(guessOf)) {
      if (!(source instanceof Dict) || source === dict) continue;
      for (const [key, item] of source) budget.nested(() => this.saveMaps([dict.get(key), guessOf(item)], budget));
    }
  }

  undo(): Writes {
    const variables = new Map<Variable, GoValue>();
    for (const [variable, value] of this.#variables) {
      if (variable.value !== value) variables.set(variable, variable.value);
      variable.value = value;
    }
    const maps = new Map<Dict, ReadonlyMap<string, GoValue>>();
    for (const [dict, entries] of this.#maps) {
      maps.set(dict, new Map(dict));
      dict.clear();
      for (const [key, value] of entries) dict.set(key, value);
    }
    return { variables, maps };
  }

  #save(dict: Dict): void {
    if (!this.#maps.has(dict)) this.#maps.set(dict, new Map(dict));
  }
}
