export type Query = Record<string, string | number | undefined>;

/** A page of a project, with a query that leaves out what is undefined. */
export function projectHref(project: string, page: string, query: Query = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, String(value)]],
  );
  return `/p/${project}/${page}${given.length ? `?${new URLSearchParams(given)}` : ''}`;
}
