import * as contracts from '@/lib/core/api/saved-filters';
import { Refusal } from '@/lib/core/errors';
import { hiddenNames } from '../labels/visibility';
import type { ProjectContext } from '../platform/context';
import { json } from '../platform/db';
import { operation } from '../platform/operation';

const MISSING = 'This project has no such saved filter.';
/** Taking turns keeps two people from taking one name at once. */
const IN_TURN = { lock: 'turn' } as const;

async function requireFreeName({ db, project }: ProjectContext, name: string, own?: string) {
  const taken = await db.savedFilter.findFirst({ where: { projectId: project.id, name } });
  if (taken && taken.id !== own) {
    throw new Refusal('conflict', `There is already a saved filter named "${name}".`);
  }
}

/** A filter that was saved from a failure mode carries its name, so it is hidden with that name. */
export const listFilters = operation(contracts.listFilters, async (ctx) => {
  const rows = await ctx.db.savedFilter.findMany({ where: { projectId: ctx.project.id } });
  const saved = rows.map((row) => contracts.savedFilterSchema.parse(row));
  const hidden = saved.some(({ filter }) => filter.mode)
    ? await ctx.db.$queryRaw<{ id: string }[]>`SELECT id FROM ${hiddenNames(ctx)} m`
    : [];
  return saved
    .filter(({ filter }) => !hidden.some(({ id }) => filter.mode?.split(',').includes(id)))
    .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
});

export const saveFilter = operation(
  contracts.saveFilter,
  async (ctx, { name, filter }) => {
    await requireFreeName(ctx, name);
    const data = { projectId: ctx.project.id, name, filter: json(filter) };
    return { id: (await ctx.db.savedFilter.create({ data })).id, name, filter };
  },
  IN_TURN,
);

export const renameFilter = operation(
  contracts.renameFilter,
  async (ctx, { id, name }) => {
    await requireFreeName(ctx, name, id);
    const where = { id, projectId: ctx.project.id };
    const { count } = await ctx.db.savedFilter.updateMany({ where, data: { name } });
    if (!count) throw new Refusal('not_found', MISSING);
    return { ok: true as const };
  },
  IN_TURN,
);

export const deleteFilter = operation(contracts.deleteFilter, async ({ db, project }, { id }) => {
  const { count } = await db.savedFilter.deleteMany({ where: { id, projectId: project.id } });
  if (!count) throw new Refusal('not_found', MISSING);
  return { ok: true as const };
});
