import * as contracts from '@/lib/core/api/sources';
import { Refusal } from '@/lib/core/errors';
import { oldAndNew } from '../platform/audit';
import { operation } from '../platform/operation';

export const listSources = operation(contracts.listSources, async ({ db, project }) => {
  const rows = await db.source.findMany({
    where: { projectId: project.id },
    orderBy: { name: 'asc' },
    include: { _count: { select: { runs: true } } },
  });
  return { items: rows.map((row) => ({ ...row, runs: row._count.runs })) };
});

export const updateSource = operation(contracts.updateSource, async (ctx, input) => {
  const { source: id, credit, licence, mayReshare, mayTrain } = input;
  const source = await ctx.db.source.findFirst({ where: { id, projectId: ctx.project.id } });
  if (!source) throw new Refusal('not_found', 'This project has no such source.');
  const data = {
    credit: credit === '' ? null : credit,
    licence: licence === '' ? null : licence,
    mayReshare,
    mayTrain,
  };
  await ctx.db.source.update({ where: { id }, data });
  await ctx.audit({ detail: { source: source.name, ...oldAndNew(source, data) } });
  return { ok: true as const };
});
