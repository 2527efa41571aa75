import * as contracts from '@/lib/core/api/replays';
import { groupBy } from '@/lib/core/group-by';
import type { Tally } from '@/lib/core/replay/effect';
import { repairFigures, type Failure } from '@/lib/core/replay/repair';
import { tallySql } from '../labels/tried-steps';
import { rerunsOf, RUNS } from '../labels/visibility';
import { Prisma, type Row } from '../platform/db';
import { operation } from '../platform/operation';
import { TASK_KEY } from '../runs/task-sets';

type Counted = Pick<Row.Rerun, 'arm' | 'method'> & { run: string; task: string; tally: Tally };

function failureOf(rows: Counted[]): Failure {
  const tallyOf = (arm: string): Tally =>
    rows.find((row) => row.arm === arm)?.tally ?? { succeeded: 0, reruns: 0 };
  const repairs = rows.filter(({ arm }) => arm === 'repair');
  return {
    group: rows[0]?.task ?? '',
    restart: tallyOf('restart'),
    random: tallyOf('random'),
    methods: new Map(repairs.map(({ method, tally }) => [method, tally])),
  };
}

export const getRepairs = operation(contracts.getRepairs, async (ctx) => {
  const rows = await ctx.db.$queryRaw<Counted[]>`
    SELECT r.digest AS run, ${TASK_KEY} AS task, o.arm, o.method, ${tallySql(Prisma.sql`TRUE`)} AS tally
    FROM ${rerunsOf(ctx)} o JOIN ${RUNS} r ON r.id = o."runId"
    WHERE o.arm IN ('repair', 'restart', 'random') AND r."exclusionReason" IS NULL
    GROUP BY 1, 2, 3, 4 ORDER BY 1`;
  const failures = [...groupBy(rows, ({ run }) => run).values()].map(failureOf);
  const methods = [...new Set(rows.map(({ method }) => method))].filter(Boolean).sort();
  const attempts = rows.reduce((most, { tally }) => Math.max(most, tally.reruns), 1);
  return repairFigures(
    failures,
    methods.map((method) => ({ method })),
    { attempts, seed: 0 },
  );
});
