import * as contracts from '@/lib/core/api/projects';
import { ROLES } from '@/lib/core/protocol/permissions';
import { stepsDigest } from '@/lib/formats/pipeline/identity';
import { requireUser } from '../../platform/context';
import { operation } from '../../platform/operation';
import { insertProject, lockProjectNames, requireMayCreate } from '../../projects/projects';
import { storeRuns } from '../store-runs';
import { DEMO_RUNS } from './runs';

/** "Demo", then "Demo 2", so that a person can tell theirs apart. */
function freeName(own: { name: string }[]): string {
  for (let n = 1; ; n++) {
    const name = n === 1 ? 'Demo' : `Demo ${n}`;
    if (!own.some((project) => project.name === name)) return name;
  }
}

export const createDemo = operation(contracts.createDemo, async (ctx, { reuse }) => {
  await requireMayCreate(ctx);
  const userId = requireUser(ctx).id;
  // Of two clicks at once, the second finds the first one's project.
  await lockProjectNames(ctx.db);
  const own = await ctx.db.project.findMany({
    where: { members: { some: { userId, roles: { has: 'lead' } } } },
    orderBy: { id: 'desc' },
  });
  const earlier = own.find(({ synthetic, archivedAt }) => synthetic && !archivedAt);
  if (reuse && earlier) return earlier;

  const project = await insertProject(ctx.db, {
    name: freeName(own),
    synthetic: true,
    members: [{ userId, roles: [...ROLES] }],
    policy: { findings: true, lifecycle: true, correction: true },
  });
  const runs = DEMO_RUNS.map((run) => ({ ...run, id: stepsDigest(run.steps) }));
  await storeRuns(ctx.db, project, runs);
  await ctx.audit({ projectId: project.id });
  return project;
});
