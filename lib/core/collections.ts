/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<K, T>(items: readonly T[], keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** The object without its undefined fields, so that it equals what JSON would give back. */
export function definedOnly<T extends object>(value: T): T {
  return Object.fromEntries(Object.entries(value).filter(([, field]) => field !== undefined)) as T;
}

export function filterRecord<T>(
  record: Readonly<Record<string, T>>,
  keep: (value: T, key: string) => unknown,
): Record<string, T> {
  return Object.fromEntries(Object.entries(record).filter(([key, value]) => keep(value, key)));
}

/** The record with its keys in order. */
export function byKey<T>(record: Readonly<Record<string, T>>): Record<string, T> {
  return Object.fromEntries(Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function mapRecord<T, U>(
  record: Readonly<Record<string, T>>,
  convert: (value: T, key: string) => U,
): Record<string, U> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, convert(value, key)]));
}

/** Remembers what `make` returned for each key. For the key undefined it remembers nothing. */
export function memoized<K, V>(): (key: K | undefined, make: () => V) => V {
  const made = new Map<K, V>();
  return (key, make) => {
    if (key === undefined) return make();
    if (!made.has(key)) made.set(key, make());
    return made.get(key)!;
  };
}

export function distinct<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}
