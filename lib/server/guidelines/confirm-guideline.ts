import * as contracts from '@/lib/core/api/guidelines';
import { requireUser } from '../platform/context';
import { operation } from '../platform/operation';
import { findGuideline, markRead } from './versions';

export const confirmGuideline = operation(contracts.confirmGuideline, async (ctx, { version }) => {
  await findGuideline(ctx, version);
  await markRead(ctx, requireUser(ctx).id, version);
  await ctx.audit({ detail: { version } });
  return { ok: true as const };
});
