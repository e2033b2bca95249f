/** The caches of one run. Trees of different revisions share one, and so share the work on equal content. */
export class Memo {
  readonly #tables = new Map<() => unknown, unknown>();

  /** The table that `create` makes, made once. */
  table<T>(create: () => T): T {
    return remember(this.#tables, create, create) as T;
  }
}

interface Table<K, V> {
  has(key: K): boolean;
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

export function remember<K, V>(table: Table<K, V>, key: K, compute: () => V): V {
  const known = table.get(key);
  if (known !== undefined || table.has(key)) return known as V;
  const value = compute();
  table.set(key, value);
  return value;
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, [T, ...T[]]> {
  const groups = new Map<K, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
