import { guidelineSchema, type Guideline } from '@/lib/core/api/projects';
import { Refusal } from '@/lib/core/errors';
import type { ProjectContext } from '../platform/context';

export async function findGuideline(ctx: ProjectContext, version: number): Promise<Guideline> {
  const row = await ctx.db.guideline.findUnique({
    where: { projectId_version: { projectId: ctx.project.id, version } },
  });
  if (!row) throw new Refusal('not_found', `The guideline has no version ${version}.`);
  return guidelineSchema.parse(row);
}

export async function markRead(
  ctx: ProjectContext,
  userId: string,
  version: number,
): Promise<void> {
  await ctx.db.member.updateMany({
    where: { projectId: ctx.project.id, userId, guidelineSeen: { lt: version } },
    data: { guidelineSeen: version },
  });
}
