import type { RunFilter } from '@/lib/core/api/run-table';
import * as contracts from '@/lib/core/api/shares';
import { isStepless, verdictSchema } from '@/lib/core/labels/answer';
import { sampleCaveats, whyNotCorrected } from '@/lib/core/insights/sample-checks';
import { countsFor, sharesOfTallies, type Counted, type Tally } from '@/lib/core/insights/shares';
import { countedClass, countedClassName } from '@/lib/core/labels/compare-classes';
import { VERDICT_NAMES } from '@/lib/core/labels/names';
import { plural } from '@/lib/core/format';
import { moreLabelsFor } from '@/lib/core/stats/corrected-share';
import { countedAnswers } from '../labels/counted-answers';
import { projectTaxonomies } from '../labels/current-guideline';
import { unblind } from '../labels/unblind';
import {
  countRows,
  openedSql,
  projectRunIds,
  RUNS,
  UNFILTERED,
  type Viewer,
} from '../labels/visibility';
import { Prisma } from '../platform/db';
import { keptOperation } from '../platform/kept/kept-operation';
import { operation } from '../platform/operation';
import { filteredVersion } from '../runs/filtered-version';
import {
  diagnosedRuns,
  drawnSql,
  inFrameSql,
  sampleFor,
  standingSamples,
  waitingSql,
  type Sample,
} from './sample-frame';

/** Runs that are alike in all that the figures need. */
interface Group {
  opened: boolean;
  drawn: boolean;
  waiting: boolean;
  model: Counted | null;
  people: Counted | null;
  /** It had been opened before a sample hid it. Null if it was not labelled while hidden. */
  seen: boolean | null;
  ruled: boolean | null;
  diagnosedSince: boolean | null;
  runs: number;
}

interface Scope {
  method: string;
  filter: RunFilter;
  sample?: Sample;
}

const NEVER = Prisma.sql`FALSE`;

/** With a sample the figures are about its frame, which later runs do not join. */
async function coveredSql(viewer: Viewer, { method, filter, sample }: Scope): Promise<Prisma.Sql> {
  if (sample) return inFrameSql(sample);
  return Prisma.sql`r.id IN (SELECT id FROM ${await diagnosedRuns(viewer, method, filter)} r)`;
}

/** Answers come only from opened runs, so no total gives a hidden one away by subtraction. */
async function loadGroups(viewer: Viewer, scope: Scope): Promise<Group[]> {
  const { method, sample } = scope;
  const { byMethod, byPeople, inSample } = await countedAnswers(viewer);
  const people = sample
    ? inSample(sample.id)
    : Prisma.sql`(SELECT *, FALSE AS seen FROM ${byPeople} p)`;
  // The three parts are grouped rather than joined, which no stale plan can make quadratic.
  return viewer.db.$queryRaw<Group[]>`
    SELECT opened, drawn, waiting, model::jsonb, people::jsonb, seen, ruled, since AS "diagnosedSince",
      count(*)::int AS runs
    FROM (
      SELECT bool_or(opened) AS opened, bool_or(drawn) AS drawn, bool_or(waiting) AS waiting,
        max(model) AS model, bool_or(since) AS since,
        max(people) AS people, bool_or(seen) AS seen, bool_or(ruled) AS ruled
      FROM (
        SELECT r.id, ${openedSql(viewer)} AS opened, ${sample ? drawnSql(sample) : NEVER} AS drawn,
          ${sample ? waitingSql(viewer, sample) : NEVER} AS waiting, NULL::text AS model,
          NULL::boolean AS since, NULL::text AS people, NULL::boolean AS seen, NULL::boolean AS ruled
        FROM ${RUNS} r WHERE r."projectId" = ${viewer.project.id} AND ${await coveredSql(viewer, scope)}
        UNION ALL
        SELECT "runId", NULL, NULL, NULL, json_build_object('verdict', verdict, 'class', class)::text,
          "createdAt" > ${sample?.createdAt ?? null}::timestamptz, NULL, NULL, NULL
        FROM ${byMethod(method)} m
        UNION ALL
        SELECT "runId", NULL, NULL, NULL, NULL, NULL,
          json_build_object('verdict', verdict, 'class', class)::text, seen, ruled
        FROM ${people} p) parts
      GROUP BY id) runs
    WHERE opened IS NOT NULL GROUP BY 1, 2, 3, 4, 5, 6, 7, 8`;
}

const count = (groups: Group[], test: (group: Group) => unknown): number =>
  groups.reduce((sum, group) => sum + (test(group) ? group.runs : 0), 0);

const isLabelled = ({ people, waiting }: Group): boolean => people !== null && !waiting;

async function describeSample(
  viewer: Viewer,
  sample: Sample,
  groups: Group[],
): Promise<contracts.SampleView> {
  const matching = await diagnosedRuns(viewer, sample.method, sample.filter);
  return {
    ...sample,
    createdAt: sample.createdAt.toISOString(),
    frame: count(groups, () => true),
    outside: await countRows(viewer.db, matching, Prisma.sql`NOT ${inFrameSql(sample)}`),
    drawn: count(groups, ({ drawn }) => drawn),
    waiting: count(groups, ({ waiting }) => waiting),
    labelled: count(groups, isLabelled),
    seen: count(groups, (group) => isLabelled(group) && group.seen),
    ruled: count(groups, (group) => isLabelled(group) && group.ruled),
    diagnosedSince: count(groups, ({ diagnosedSince }) => diagnosedSince),
  };
}

export const getShares = keptOperation(
  contracts.getShares,
  async (ctx, input) => {
    const { filter, within } = input;
    const named = await ctx.db.$queryRaw<{ method: string }[]>`
    SELECT method FROM ${UNFILTERED.whatWasDiagnosed} d
    WHERE d."projectId" = ${ctx.project.id} AND NOT d.failed
    GROUP BY method ORDER BY method = 'rules', count(*) DESC, method`;
    const methods = named.map(({ method }) => method);
    const samples = await standingSamples(ctx);
    const found = sampleFor(samples, filter);
    const method = input.method ?? found?.method ?? methods[0] ?? null;
    const groups = method === null ? [] : await loadGroups(ctx, { method, filter, sample: found });
    const sample = found ? await describeSample(ctx, found, groups) : null;

    const tallies = groups
      .filter(({ opened }) => opened)
      .map(({ model, people, drawn, waiting, runs }): Tally => {
        return { model, runs, people: waiting ? null : (people ?? (drawn ? 'skipped' : null)) };
      });
    const hidden = count(groups, ({ opened, waiting }) => !opened && !waiting);
    const why = whyNotCorrected(sample, hidden);
    const unopened = count(groups, (group) => isLabelled(group) && group.seen === false);
    const unanswered = count(groups, ({ opened, model }) => opened && !model);
    const unclassed = count(
      groups,
      ({ people }) => people && !isStepless(people.verdict) && !people.class,
    );
    const taxonomies = await projectTaxonomies(ctx.db, ctx.project.id);
    const offered = taxonomies
      .slice(0, 1)
      .flatMap(({ id: taxonomy, classes }) =>
        classes.map(({ id }) => countedClass({ taxonomy, failureClass: id }, taxonomies) ?? id),
      );
    return {
      ...{ methods, method, hidden, sample },
      runs: count(groups, ({ opened }) => opened),
      otherSamples: samples.filter((other) => other !== found),
      whyNotCorrected: why ?? null,
      caveats: [
        ...(sample ? sampleCaveats(sample, unopened) : []),
        ...(unclassed
          ? [
              `People gave no class to ${plural(unclassed, 'failure')}, so their shares of the classes are too low.`,
            ]
          : []),
        ...(unanswered
          ? [
              `The model's shares leave out ${plural(unanswered, 'run')} on which it has no diagnosis to show.`,
            ]
          : []),
      ],
      shares: Object.entries(sharesOfTallies(tallies, why, offered)).map(([key, share]) => {
        const verdict = verdictSchema.safeParse(key).data;
        return {
          ...{ ...share, key },
          name: verdict ? VERDICT_NAMES[verdict] : countedClassName(key, taxonomies),
          moreLabels:
            share.corrected.value === null
              ? null
              : moreLabelsFor(countsFor(tallies, key), (2 * within) / 100),
        };
      }),
    };
  },
  { version: (reader, { filter }) => filteredVersion(reader, filter) },
);

export const openShares = operation(contracts.openShares, async (ctx, input) => {
  const sample = sampleFor(await standingSamples(ctx), input.filter);
  const hidden = Prisma.sql`${await coveredSql(ctx, { ...input, sample })}
    AND NOT ${openedSql(ctx)} AND NOT ${sample ? waitingSql(ctx, sample) : NEVER}`;
  const runIds = await projectRunIds(ctx, hidden);
  await unblind(ctx, { runIds, what: 'The table of shares', confirmed: input.unblind });
  return { ok: true as const };
});
