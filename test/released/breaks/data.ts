const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const kindOf = (value: unknown) => (Array.isArray(value) ? 'list' : typeof value);
const brief = (value: unknown) => JSON.stringify(value)?.slice(0, 120);

/** Where `now` lacks or alters something that `old` holds. It may have further fields. */
export function changedValues(old: unknown, now: unknown, at: string): string[] {
  if (now === undefined) return [`${at} is gone`];
  if (isRecord(old) && isRecord(now)) {
    return Object.keys(old).flatMap((key) => changedValues(old[key], now[key], `${at}.${key}`));
  }
  if (Array.isArray(old) && Array.isArray(now)) {
    if (old.length !== now.length) return [`${at} had ${old.length} items and has ${now.length}`];
    return old.flatMap((item, index) => changedValues(item, now[index], `${at}[${index}]`));
  }
  return old === now ? [] : [`${at} was ${brief(old)} and is ${brief(now)}`];
}

function compareSamples(olds: unknown[], nows: unknown[], at: string): string[] {
  const [was = [], is = []] = [olds, nows].map((all) => all.filter((value) => value !== null));
  // A null or an empty list shows no fields, and time alone produces some, as when a link expires.
  if (was.length === 0 || (nows.length > 0 && is.length === 0)) return [];
  if (!is.some((value) => was.some((old) => kindOf(old) === kindOf(value)))) {
    return [`${at} was a ${kindOf(was[0])} and is a ${kindOf(is[0])}`];
  }
  const [oldItems = [], items = []] = [was, is].map((all) => all.filter(Array.isArray).flat());
  const under = (all: unknown[], key: string) =>
    all.filter(isRecord).flatMap((record) => (key in record ? [record[key]] : []));
  const keys = new Set(was.filter(isRecord).flatMap(Object.keys));
  return [
    ...(items.length ? compareSamples(oldItems, items, `${at}[]`) : []),
    ...[...keys].flatMap((key) =>
      under(is, key).length
        ? compareSamples(under(was, key), under(is, key), `${at}.${key}`)
        : [`${at}.${key} is gone`],
    ),
  ];
}

/** The fields of `old` that `now` lacks or gives another type. The items of a list are pooled. */
export function lostFields(old: unknown, now: unknown, at: string): string[] {
  return compareSamples([old], [now], at);
}
