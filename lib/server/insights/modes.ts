// Reading failure modes: the ranked list, one mode with its runs, and a mode's brief.
import * as contracts from '@/lib/core/api/modes';
import { NO_MODE, TOP_MODES, type ModeRunView } from '@/lib/core/api/modes';
import { Refusal } from '@/lib/core/errors';
import type { Ranked } from '@/lib/core/insights/modes';
import { modeBrief, type BriefExample } from '@/lib/eval/insights/mode-brief';
import { modeConstraint } from '@/lib/eval/insights/mode-constraint';
import {
  inHiddenSampleSql,
  inModeSql,
  modeParts,
  openedSql,
  outcomeShownSql,
  runIn,
  RUNS,
  shownOf,
  type Viewer,
} from '../labels/visibility';
import { runName, withRunNames } from '../labels/run-names';
import { unblind } from '../labels/unblind';
import { Prisma } from '../platform/db';
import { keptOperation } from '../platform/kept/kept-operation';
import { operation } from '../platform/operation';
import { filteredVersion } from '../runs/filtered-version';
import { runTable, scopeSql } from '../runs/list-runs';
import { readSteps } from '../steps/read-steps';
import { countModes, examplesOf, viewModes, type Counted } from './count-modes';
import { findMode, modeNamer } from './mode-names';
import { reasonsOf } from './model-modes';

const MOST_MODES = 500;
const PAGE_RUNS = 100;
const BRIEF_EXAMPLES = 5;

const runsIn = (modes: Counted[]): number => new Set(modes.flatMap(({ runIds }) => runIds)).size;

export const listModes = keptOperation(
  contracts.listModes,
  async (ctx, input) => {
    const { project: _project, ...filter } = input;
    const { coverage, ranked } = await countModes(ctx, filter);
    return {
      coverage,
      modes: await viewModes(ctx, ranked.slice(0, MOST_MODES)),
      total: ranked.length,
      inTopModes: runsIn(ranked.slice(0, TOP_MODES)),
      inNoMode: Math.max(0, coverage.failed - runsIn(ranked)),
    };
  },
  { version: filteredVersion },
);

export const showModes = operation(contracts.showModes, async (ctx, input) => {
  const runs = await ctx.db.$queryRaw<{ id: number }[]>`
    SELECT r.id FROM ${runTable(ctx)} WHERE ${await scopeSql(ctx, { filter: input.filter })}
      AND ${outcomeShownSql(ctx.project)} AND NOT ${openedSql(ctx)} AND NOT ${inHiddenSampleSql(ctx)}`;
  const runIds = runs.map(({ id }) => id);
  await unblind(ctx, { runIds, what: 'The page of failure modes', confirmed: input.unblind });
  return { ok: true as const };
});

/** The first of the runs that meet a condition on `runTable`, and how each came to be in the mode. */
async function listRuns(
  viewer: Viewer,
  mode: string,
  where: Prisma.Sql,
  limit: number,
): Promise<(ModeRunView & { id: number })[]> {
  type Listed = Pick<ModeRunView, 'run' | 'task'> & { id: number; sourceId: string };
  const runs = await viewer.db.$queryRaw<Listed[]>`
    WITH matched AS MATERIALIZED (SELECT r.id FROM ${runTable(viewer)} WHERE ${where})
    SELECT id, digest AS run, "sourceId", left(task, 300) AS task FROM ${RUNS} r
    WHERE id IN (SELECT id FROM matched ORDER BY id LIMIT ${limit}) ORDER BY id`;
  const places = await viewer.db.$queryRaw<{ runId: number; step: number | null; how: string }[]>`
    SELECT "runId", min(step) AS step, max(how) AS how FROM ${modeParts(viewer)} p
    WHERE mode = ${mode} AND "runId" = ANY(${runs.map(({ id }) => id)}::int[]) GROUP BY 1`;
  return (await withRunNames(viewer, runs, 'run')).map((run) => {
    const { step = null, how = null } = places.find(({ runId }) => runId === run.id) ?? {};
    return { ...run, step, how };
  });
}

/** A mode with no failed run left, or none that matches the filter. */
const emptyMode = (key: string): Ranked<Counted> => ({
  ...{ key, runs: 0, tasks: 0, successes: 0, byRules: false, common: false, within: null },
  ...{ runIds: [], steps: [], taskNumbers: [] },
});

export const getMode = keptOperation(
  contracts.getMode,
  async (ctx, input) => {
    const { project: _project, modeId, cursor = '0', ...filter } = input;
    const { id, parts } =
      modeId === NO_MODE ? { id: NO_MODE, parts: [] } : await findMode(ctx, modeId);
    const { coverage, ranked, scope } = await countModes(ctx, filter);
    const others = ranked.filter(({ key }) => key !== id).slice(0, MOST_MODES);
    const named = await modeNamer(ctx, [id, ...parts, ...others.map(({ key }) => key)]);
    const counted = ranked.find(({ key }) => key === id) ?? emptyMode(id);
    const [mode = null] = id === NO_MODE ? [] : await viewModes(ctx, [counted]);

    const failed = Prisma.sql`${scope} AND r.outcome::text = ${coverage.outcome} AND r.id > ${Number(cursor)}`;
    const runs = await listRuns(
      ctx,
      id,
      Prisma.sql`${failed} AND ${inModeSql(ctx, id)}`,
      PAGE_RUNS + 1,
    );
    const takenOut = Prisma.sql`${scope} AND NOT ${inModeSql(ctx, id)} AND r.id IN (
    SELECT "runId" FROM ${shownOf(ctx, 'ModeChoice')} c WHERE mode = ANY(${[id, ...parts]}::text[]))`;
    const made = mode && modeConstraint({ ...mode, key: named(id).sign?.key });
    return {
      mode,
      coverage,
      parts: parts.map(named),
      others: others.map(({ key, runs }) => ({ ...named(key), runs })),
      total: mode?.runs ?? Math.max(0, coverage.failed - runsIn(ranked)),
      items: runs.slice(0, PAGE_RUNS),
      nextCursor: runs.length > PAGE_RUNS ? String(runs[PAGE_RUNS - 1]?.id) : null,
      removed: mode ? await listRuns(ctx, id, takenOut, PAGE_RUNS) : [],
      constraint:
        made &&
        (made.constraint
          ? { possible: true, note: made.note }
          : { possible: false, note: made.why }),
    };
  },
  { version: filteredVersion },
);

export const getModeBrief = operation(contracts.getModeBrief, async (ctx, input) => {
  const { project, modeId, address, ...filter } = input;
  const { id } = await findMode(ctx, modeId);
  const { coverage, ranked } = await countModes(ctx, filter);
  const counted = ranked.find(({ key }) => key === id);
  const [mode] = counted ? await viewModes(ctx, [counted]) : [];
  if (!counted || !mode) throw new Refusal('conflict', 'This mode has no failed run to describe.');

  const examples: BriefExample[] = [];
  for (const { id: runId, step } of examplesOf(counted, BRIEF_EXAMPLES)) {
    const run = await runIn(ctx.db, RUNS, runId);
    if (!run) continue;
    const [diagnosis] = await ctx.db.$queryRaw<{ reason: string }[]>`
      SELECT reason FROM ${reasonsOf(ctx)} d WHERE "runId" = ${runId} AND step = ${step}`;
    const page = `/p/${project}/runs/${run.digest}${step ? `?step=${step}` : ''}`;
    examples.push({
      run: await runName(ctx, run),
      link: address && `${address.replace(/\/$/, '')}${page}`,
      task: run.task,
      step,
      steps: step ? await readSteps(ctx.db, runId, { from: step, limit: 2 }) : [],
      reason: diagnosis?.reason,
    });
  }
  return { text: modeBrief(mode, examples, coverage) };
});
