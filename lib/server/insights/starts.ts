// Where failures start, from one source of labels at a time.
import * as contracts from '@/lib/core/api/task-insights';
import { countStarts, type StartCell } from '@/lib/core/insights/starts';
import { countedClassName } from '@/lib/core/labels/compare-classes';
import { projectTaxonomies } from '../labels/current-guideline';
import { openedSql } from '../labels/visibility';
import { Prisma } from '../platform/db';
import { keptOperation } from '../platform/kept/kept-operation';
import { filteredVersion } from '../runs/filtered-version';
import { chosenRuns } from '../runs/list-runs';
import { mayHaveFailedSql, startLabelsSql, startsSql } from '../runs/start-sets';

type Cell = StartCell & { hasStep: boolean; assisted: number };

/** People come first, unless they cover under half as many runs as another source does. */
function usualSource(sources: contracts.Starts['sources']): string {
  const most = Math.max(...sources.map(({ runs }) => runs));
  return sources.find(({ runs }) => runs >= most / 2)?.from ?? 'people';
}

export const getStarts = keptOperation(
  contracts.getStarts,
  async (ctx, input) => {
    const { project: _project, from: asked, ...filter } = input;
    const failures = Prisma.sql`${await chosenRuns(ctx, filter)} AND ${mayHaveFailedSql(ctx)}`;
    const [sources, [seen], taxonomies] = await Promise.all([
      ctx.db.$queryRaw<contracts.Starts['sources']>`
      SELECT source AS "from", count(*)::int AS runs FROM ${startLabelsSql(ctx)} l
      WHERE step IS NOT NULL AND "runId" IN (SELECT r.id FROM ${failures})
      GROUP BY 1 ORDER BY source LIKE 'method:%', 2 DESC, 1`,
      ctx.db.$queryRaw<[{ runs: number; opened: number }]>`
      SELECT count(*)::int AS runs, count(*) FILTER (WHERE ${openedSql(ctx)})::int AS opened
      FROM ${failures}`,
      projectTaxonomies(ctx.db, ctx.project.id),
    ]);
    const from = asked ?? usualSource(sources);
    const cells = await ctx.db.$queryRaw<Cell[]>`
    SELECT step IS NOT NULL AS "hasStep", class, actor, tool, position, count(*)::int AS runs,
      count(*) FILTER (WHERE assisted)::int AS assisted
    FROM ${await startsSql(ctx, from)} l WHERE "runId" IN (SELECT r.id FROM ${failures})
    GROUP BY 1, 2, 3, 4, 5`;

    const sum = (some: Cell[], key: 'runs' | 'assisted') =>
      some.reduce((total, cell) => total + cell[key], 0);
    const named = cells.filter(({ hasStep }) => hasStep);
    const [labelled, runs] = [sum(cells, 'runs'), sum(named, 'runs')];
    return {
      ...{ sources, from, runs },
      counts: countStarts(named, (id) => countedClassName(id, taxonomies)),
      assisted: sum(named, 'assisted'),
      leftOut: {
        noStep: labelled - runs,
        unlabelled: seen.opened - labelled,
        hidden: seen.runs - seen.opened,
      },
    };
  },
  { version: filteredVersion },
);
