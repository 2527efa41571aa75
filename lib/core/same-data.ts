function canonical(value: unknown): string | undefined {
  return JSON.stringify(value, (_, item: unknown) =>
    item && typeof item === 'object' && !Array.isArray(item)
      ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)))
      : item,
  );
}

/** Equality of JSON data whatever the order of its keys, which jsonb does not keep. */
export function sameData(a: unknown, b: unknown): boolean {
  return canonical(a) === canonical(b);
}
