import type { ImportReport } from '../api/imports';
import { formatCount, plural } from '../format';

const NAMES: Record<string, string> = { usage: 'step times and costs', pointer: 'clicks' };

/** "3 runs (grading in 3, final answer in 1)". */
export function describeFilled({ filled, filledFields = {} }: ImportReport): string {
  const fields = Object.entries(filledFields)
    .sort(([a, many], [b, more]) => more - many || a.localeCompare(b))
    .map(([field, runs]) => {
      const name = NAMES[field] ?? field.replace(/[A-Z]/g, ' $&').toLowerCase();
      return `${name} in ${formatCount(runs)}`;
    });
  return `${plural(filled, 'run')}${fields.length ? ` (${fields.join(', ')})` : ''}`;
}
