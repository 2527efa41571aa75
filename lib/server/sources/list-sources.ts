import * as contracts from '@/lib/core/api/sources';
import { operation } from '../platform/operation';

export const listSources = operation(contracts.listSources, async ({ db, project }) => {
  const rows = await db.source.findMany({
    where: { projectId: project.id },
    orderBy: { name: 'asc' },
    include: { _count: { select: { runs: true } } },
  });
  return { items: rows.map((row) => ({ ...row, runs: row._count.runs })) };
});
