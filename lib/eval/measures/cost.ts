import type { MethodReport } from '@/lib/core/evaluation/report';
import { plural } from '@/lib/core/format';
import { meanOf, type Answered } from './sample';

/** The mean cost of an answer, over the runs whose cost is known. */
export function costPerRun(items: Answered[], seed: number): MethodReport['cost'] {
  const mean = (unit: 'tokens' | 'seconds', whenEmpty: string) => {
    const known = items.flatMap(({ group, prediction }) => {
      const amount = prediction.cost?.[unit];
      return amount === undefined ? [] : { group, amount };
    });
    return meanOf(known, ({ amount }) => amount, seed, whenEmpty);
  };
  return {
    tokens: mean('tokens', 'no count of tokens was recorded'),
    seconds: mean('seconds', 'no time was recorded (see --time)'),
    cachedRuns: items.filter(({ prediction }) => prediction.cost?.cached).length,
  };
}

export function costWarnings(name: string, items: Answered[]): string[] {
  const unknown = items.filter(
    ({ prediction: { cost } }) => cost?.cached && cost.tokens === undefined,
  );
  if (!unknown.length) return [];
  return [
    `${name}: the cost of ${plural(unknown.length, 'run')} is left out, since replies came from ` +
      'the cache with no record of what they first took. --no-cache measures it.',
  ];
}
