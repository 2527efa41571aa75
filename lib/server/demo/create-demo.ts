import * as contracts from '@/lib/core/api/projects';
import { ROLES } from '@/lib/core/protocol/permissions';
import { stepsDigest } from '@/lib/formats/pipeline/identity';
import { storeRuns } from '../imports/store-runs';
import { requireUser } from '../platform/context';
import { operation } from '../platform/operation';
import { insertProject } from '../projects/insert-project';
import { requireMayCreate } from '../projects/may-create';
import { DEMO_RUNS } from './runs';

export const createDemo = operation(contracts.createDemo, async (ctx) => {
  await requireMayCreate(ctx);
  const project = await insertProject(ctx.db, {
    name: 'Demo',
    synthetic: true,
    members: [{ userId: requireUser(ctx).id, roles: [...ROLES] }],
    policy: { findings: true, lifecycle: true, correction: true },
  });
  const runs = DEMO_RUNS.map((run) => ({ ...run, id: stepsDigest(run.steps) }));
  await storeRuns(ctx.db, project, runs);
  await ctx.audit({ projectId: project.id });
  return project;
});
