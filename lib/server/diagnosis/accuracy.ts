import * as contracts from '@/lib/core/api/accuracy';
import type { MethodAccuracy, PairedDifference } from '@/lib/core/api/accuracy';
import { allPairs } from '@/lib/core/stats/pairs';
import { undefinedStatistic, type Statistic } from '@/lib/core/stats/statistic';
import { holm } from '@/lib/core/stats/paired-test';
import { differenceOfTallies, shareOfTallies, total } from '@/lib/eval/measures/tallies';
import { countRows, diagnosesOf, openedSql, RUNS, UNFILTERED } from '../labels/visibility';
import { Prisma } from '../platform/db';
import { keptOperation } from '../platform/kept/kept-operation';
import { countAccuracy, countScorable, type Counts, type TaskCounts } from './accuracy-counts';

type Counted = Exclude<keyof TaskCounts, 'method' | 'tasks'>;

const NOT_SCORED = 'it has diagnosed no run with a labelled step';

/** Undefined for a method that has no answer in any of the slices. */
function bySlice<Name extends string>(
  slices: Counts['slices'],
  names: Name[],
): Record<Name, Statistic> | undefined {
  const rowsOf = (name: Name): Counts['slices'] => slices.filter(({ slice }) => slice === name);
  if (!names.flatMap(rowsOf).length) return undefined;
  const shares = names.map((name) => [name, shareOfTallies(rowsOf(name), 'no such answer')]);
  return Object.fromEntries(shares) as Record<Name, Statistic>;
}

function methodAccuracy(method: string, counts: Counts): MethodAccuracy {
  const own = <T extends { method: string }>(rows: T[]): T[] =>
    rows.filter((row) => row.method === method);
  const [tasks, slices, [totals]] = [own(counts.tasks), own(counts.slices), own(counts.totals)];
  const sum = (name: Counted): number => total(tasks, (task) => task[name]);
  const share = (hits: Counted, of: Counted, whenEmpty: string): Statistic =>
    shareOfTallies(
      tasks.map((task) => ({ sum: task[hits], runs: task[of], tasks: task.tasks })),
      whenEmpty,
    );
  const runs = sum('runs');
  return {
    method,
    runs,
    hits: sum('hits'),
    exact: share('hits', 'runs', NOT_SCORED),
    sameTurn: share('sameTurn', 'withTurns', runs ? 'turns are not worked out yet' : NOT_SCORED),
    failureClass:
      sum('withClass') && !totals?.namesClasses
        ? undefinedStatistic('the method named no class')
        : share('sameClass', 'withClass', runs ? 'no label has a class' : NOT_SCORED),
    falseAlarms: share('falseAlarms', 'sound', 'it answered no run that people found sound'),
    abstained: sum('abstained'),
    failed: sum('failed'),
    precedents: totals?.precedents ?? 0,
    tokens: totals?.costed
      ? { value: totals.tokens, low: null, high: null, n: totals.costed }
      : undefinedStatistic('no cost was recorded'),
    setUps: totals?.setUps ?? 0,
    byConfidence: bySlice(slices, ['high', 'medium', 'low']),
    byVotes: bySlice(slices, ['all', 'most', 'split']),
  };
}

function pairedDifference(one: string, other: string, counts: Counts): PairedDifference {
  const led = (a: string, b: string): Counts['pairs'] =>
    counts.pairs.flatMap((row) => {
      if (row.a === a && row.b === b) return [row];
      return row.a === b && row.b === a ? [{ ...row, onlyA: row.onlyB, onlyB: row.onlyA }] : [];
    });
  const isAhead = total(led(one, other), (row) => row.onlyA - row.onlyB) >= 0;
  const [a, b] = isAhead ? [one, other] : [other, one];
  const rows = led(a, b);
  return {
    a,
    b,
    onlyA: total(rows, (row) => row.onlyA),
    onlyB: total(rows, (row) => row.onlyB),
    ...differenceOfTallies(rows.map((row) => ({ ...row, sum: row.onlyA - row.onlyB }))),
  };
}

function comparePairs(methods: MethodAccuracy[], counts: Counts): PairedDifference[] {
  const scored = methods.filter(({ runs }) => runs > 0);
  const pairs = allPairs(scored).map(([a, b]) => pairedDifference(a.method, b.method, counts));
  const tested = pairs.filter(({ p }) => p !== null);
  const corrected = holm(tested.map(({ p }) => p ?? 1));
  return pairs.map((pair) => ({ ...pair, p: corrected[tested.indexOf(pair)] ?? null }));
}

export const getAccuracy = keptOperation(contracts.getAccuracy, async (ctx, { basis }) => {
  const diagnosed = Prisma.sql`${UNFILTERED.whatWasDiagnosed} d WHERE d."projectId" = ${ctx.project.id}`;
  const names = await ctx.db.$queryRaw<{ method: string }[]>`
    SELECT DISTINCT method FROM ${diagnosed} ORDER BY method`;
  const counts = await countAccuracy(ctx, basis);
  const methods = names
    .map(({ method }) => methodAccuracy(method, counts))
    .sort((a, b) => (b.exact.value ?? -1) - (a.exact.value ?? -1));
  const here = counts.labelled.withStep + counts.labelled.nothingWrong;
  const there = await countScorable(ctx, basis === 'final' ? 'derived' : 'final');
  const isHidden = Prisma.sql`r.id IN (SELECT "runId" FROM ${diagnosed}) AND NOT ${openedSql(ctx)}`;
  const onOpened = Prisma.sql`(SELECT 1 FROM ${UNFILTERED.whatWasDiagnosed} d
    JOIN ${RUNS} r ON r.id = d."runId" WHERE ${openedSql(ctx)})`;
  const [{ withheld }] = await ctx.db.$queryRaw<[{ withheld: number }]>`
    SELECT ((SELECT count(*) FROM ${onOpened} d) - count(*))::int AS withheld FROM ${diagnosesOf(ctx)} d`;
  return {
    basis,
    withheld,
    labelled: counts.labelled,
    available:
      basis === 'final' ? { final: here, derived: there } : { final: there, derived: here },
    hidden: await countRows(ctx.db, RUNS, isHidden),
    methods,
    pairs: comparePairs(methods, counts),
  };
});
