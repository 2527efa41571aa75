/** The copies of one draft that this browser keeps until the server has them, one for each tab. */
export interface BrowserCopies<T> {
  entries(): [tab: string, value: T][];
  put(tab: string, value: T): void;
  remove(tab: string): void;
}

/** Storage can be full, switched off or damaged. Work goes on without it. */
function attempt<T>(work: () => T, fallback: T): T {
  try {
    return work();
  } catch {
    return fallback;
  }
}

/** People share browsers, so `name` must belong to one person as well as to one draft. */
export function browserCopies<T>(name: string): BrowserCopies<T> {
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

/** A name for this tab. `crypto.randomUUID` is missing from pages served over plain HTTP. */
export function newTabName(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join('-');
}
