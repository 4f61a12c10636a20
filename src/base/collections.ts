/** The value under `key`, which `create` supplies the first time. */
export function getOrCreate<K, V>(
  map: Pick<Map<K, V>, "get"> & { set(key: K, value: V): unknown },
  key: K,
  create: () => V,
): V {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = create()));
  return value;
}

/** Adds an entry, and forgets the oldest beyond `limit`. */
export function setLatest<K, V>(map: Map<K, V>, key: K, value: V, limit: number): void {
  map.set(key, value);
  for (const old of [...map.keys()].slice(0, -limit)) map.delete(old);
}

/** Groups keep the order in which their first item came. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Keeps the first item of each key. */
export function uniqueBy<T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[] {
  const firsts = new Map<unknown, T>();
  for (const item of items) getOrCreate(firsts, keyOf(item), () => item);
  return [...firsts.values()];
}

/** Forgets what was not used lately, so that it never holds much over `capacity` in weight. */
export class BoundedCache<K, V> {
  readonly #capacity: number;
  readonly #weigh: (value: V) => number;
  #recent = new Map<K, V>();
  #older = new Map<K, V>();
  #recentWeight = 0;

  constructor(capacity: number, weigh: (value: V) => number) {
    this.#capacity = capacity;
    this.#weigh = weigh;
  }

  get(key: K, create: (key: K) => V): V {
    const recent = this.#recent.get(key);
    if (recent !== undefined) return recent;
    const value = this.#older.get(key) ?? create(key);
    if (this.#recentWeight > this.#capacity / 2) {
      this.#older = this.#recent;
      this.#recent = new Map();
      this.#recentWeight = 0;
    }
    this.#recent.set(key, value);
    this.#recentWeight += this.#weigh(value);
    return value;
  }

  delete(key: K): void {
    const recent = this.#recent.get(key);
    if (recent !== undefined) this.#recentWeight -= this.#weigh(recent);
    this.#recent.delete(key);
    this.#older.delete(key);
  }
}
