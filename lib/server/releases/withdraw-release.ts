import * as contracts from '@/lib/core/api/releases';
import { operation } from '../platform/operation';
import { findRelease, recordedManifest } from './stored-release';

export const withdrawRelease = operation(contracts.withdrawRelease, async (ctx, input) => {
  const release = await findRelease(ctx, input.release);
  const { name, digest } = recordedManifest(release);
  const { count } = await ctx.db.release.updateMany({
    where: { id: release.id, withdrawnAt: null },
    data: { withdrawnAt: new Date(), withdrawalReason: input.reason || null },
  });
  // The reason may well name what leaked, so it stays out of the audit log.
  await ctx.audit({ detail: { name, digest, ...(count === 0 && { alreadyWithdrawn: true }) } });
  return { ok: true as const };
});
