/** JSON values kept in this browser under keys that share a prefix. */
export interface Shelf<T> {
  entries(): [name: string, value: T][];
  put(name: string, value: T): void;
  remove(name: string): void;
}

/** Storage can be full, switched off or damaged. Work goes on without it. */
function attempt<T>(work: () => T, fallback: T): T {
  try {
    return work();
  } catch {
    return fallback;
  }
}

export function localShelf<T>(name: string): Shelf<T> {
  const prefix = `faultline:v1:${name}:`;
  const read = (key: string): [string, T][] =>
    attempt(
      () => [[key.slice(prefix.length), JSON.parse(localStorage.getItem(key) ?? '') as T]],
      [],
    );
  return {
    entries: () =>
      attempt(() => Object.keys(localStorage), [])
        .filter((key) => key.startsWith(prefix))
        .flatMap(read),
    put: (key, value) =>
      attempt(() => localStorage.setItem(prefix + key, JSON.stringify(value)), undefined),
    remove: (key) => attempt(() => localStorage.removeItem(prefix + key), undefined),
  };
}
