import * as contracts from '@/lib/core/api/projects';
import { requireUser } from '../platform/context';
import { operation } from '../platform/operation';
import { FOUNDER_ROLES, insertProject } from './insert-project';
import { requireMayCreate } from './may-create';

export const createProject = operation(contracts.createProject, async (ctx, { name }) => {
  await requireMayCreate(ctx);
  const members = [{ userId: requireUser(ctx).id, roles: FOUNDER_ROLES }];
  const project = await insertProject(ctx.db, { name, members });
  await ctx.audit({ projectId: project.id });
  return project;
});
