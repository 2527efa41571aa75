import * as contracts from '@/lib/core/api/releases';
import { compareReleases as compare } from '@/lib/formats/release/compare';
import { unblind } from '../labels/unblind';
import { operation } from '../platform/operation';
import { findRelease, openRelease } from './stored-release';

export const compareReleases = operation(contracts.compareReleases, async (ctx, input) => {
  const [from, to] = [await findRelease(ctx, input.from), await findRelease(ctx, input.to)];
  const comparison = await compare(openRelease(from), openRelease(to));
  await unblind(ctx, {
    runIds: [...new Set([...from.labelledRuns, ...to.labelledRuns])],
    what: `The comparison of ${from.name} with ${to.name}`,
    confirmed: input.unblind,
  });
  return comparison;
});
