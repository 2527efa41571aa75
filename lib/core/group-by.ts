/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, Key>(
  items: readonly T[],
  keyOf: (item: T, index: number) => Key,
): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  let index = 0;
  for (const item of items) {
    const key = keyOf(item, index++);
    const members = groups.get(key);
    if (members) members.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
