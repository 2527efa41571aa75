import * as contracts from '@/lib/core/api/releases';
import { unblind } from '../labels/unblind';
import type { ProjectContext } from '../platform/context';
import type { Row } from '../platform/db';
import { operation } from '../platform/operation';
import { findRelease } from './stored-release';

export function openLabels(
  ctx: ProjectContext,
  release: Row.Release,
  confirmed: boolean,
): Promise<void> {
  return unblind(ctx, { runIds: release.labelledRuns, what: `Release ${release.name}`, confirmed });
}

export const unblindRelease = operation(contracts.unblindRelease, async (ctx, input) => {
  await openLabels(ctx, await findRelease(ctx, input.release), input.unblind);
  return { ok: true as const };
});
