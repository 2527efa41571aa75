import * as contracts from '@/lib/core/api/replays';
import { correctionSchema } from '@/lib/core/labels/answer';
import { plural } from '@/lib/core/format';
import { maskedReplayId, replayId } from '@/lib/formats/release/replay-line';
import { readReplayOutcomes, type Rerun } from '@/lib/formats/release/replay-outcomes';
import {
  blindSql,
  openLabelsOf,
  reviewsOf,
  rulingsOf,
  RUNS,
  UNFILTERED,
} from '../labels/visibility';
import type { ProjectContext } from '../platform/context';
import { json, Prisma, type Row } from '../platform/db';
import { operation } from '../platform/operation';
import { replayableRuns } from './replays';

type Start = Pick<Row.Rerun, 'runId' | 'arm' | 'step' | 'replay' | 'method'>;
type Target = Start & Pick<Prisma.RerunCreateManyInput, 'correction'>;
type Recorded = Start & Pick<Row.Rerun, 'attempt' | 'succeeded' | 'file'>;

interface NamedRun {
  id: number;
  digest: string;
  stepCount: number;
  blind: boolean;
  final: unknown;
  /** The corrections in its reviews and rulings, which a search tries. */
  others: unknown[];
}

async function namedRuns(ctx: ProjectContext, reruns: Rerun[]): Promise<Map<string, NamedRun>> {
  const corrections = [reviewsOf, openLabelsOf, rulingsOf].map(
    (labels) =>
      Prisma.sql`SELECT answer -> 'correction' FROM ${labels(ctx)} l 
      WHERE l."runId" = r.id AND answer -> 'correction' IS NOT NULL`,
  );
  const rows = await ctx.db.$queryRaw<NamedRun[]>`
    SELECT r.id, r.digest, r."stepCount", ${blindSql(ctx)} AS blind,
      labelled."finalLabel" -> 'correction' AS final,
      ARRAY(${Prisma.join(corrections, ' UNION ')}) AS others
    FROM ${RUNS} r LEFT JOIN ${replayableRuns(ctx)} labelled ON labelled.id = r.id
    WHERE r."projectId" = ${ctx.project.id}
      AND r.digest = ANY(${[...new Set(reruns.map(({ run }) => run))]}::text[])`;
  return new Map(rows.map((row) => [row.digest, row]));
}

/** Where a rerun is stored, or else why it cannot be. */
function targetOf(rerun: Rerun, run: NamedRun | undefined): Target | string {
  const { arm, replay, method, step } = rerun;
  if (step === null) {
    const correction = [run?.final, ...((rerun.namesArm && run?.others) || [])]
      .map((each) => correctionSchema.safeParse(each).data)
      .find((each) => each && maskedReplayId(rerun.run, each, rerun.masked) === replay);
    if (!run || !correction) {
      return `This project has no replay "${replay.slice(0, 80)}". If its correction has changed, export the runs again.`;
    }
    const { step } = correction;
    const id = replayId(rerun.run, correction);
    return { runId: run.id, arm, step, replay: id, method, correction: json(correction) };
  }
  if (!run) return `This project has no run "${rerun.run.slice(0, 80)}".`;
  // Whether a row is new would tell which steps have been tried.
  if (run.blind) {
    return `The labels of run ${run.digest} are hidden from you. Send its reruns again once you can see them.`;
  }
  if (step > run.stepCount) {
    return `Run ${run.digest} has ${plural(run.stepCount, 'step')}, so it has no step ${step}.`;
  }
  return { runId: run.id, arm, step, replay, method };
}

/** pandas writes attempt 1 as 1.0 in a column that has gaps. */
const keyOf = ({ runId, arm, step, replay, method }: Start, attempt = ''): string =>
  JSON.stringify([runId, arm, step, replay, method, attempt.replace(/(?<=\d)\.0$/, '')]);

/**
 * A stored rerun that names no file has its position in its file as its attempt. This tells whether
 * the rows sent are exactly those reruns, so that sending that file again does not count it twice.
 */
function isStoredByPosition(sent: Omit<Recorded, 'file'>[], recorded: Recorded[]): boolean {
  const outline = (rows: Omit<Recorded, 'file'>[]) =>
    rows
      .map((row) => `${keyOf(row, row.attempt)} ${row.succeeded}`)
      .sort()
      .join();
  const named = new Set(sent.map((row) => keyOf(row)));
  return outline(sent) === outline(recorded.filter((row) => !row.file && named.has(keyOf(row))));
}

export const importReplayOutcomes = operation(
  contracts.importReplayOutcomes,
  async (ctx, input) => {
    const { reruns, rejected, errors, file } = readReplayOutcomes(input.text);
    const runs = await namedRuns(ctx, reruns);
    const sent = reruns.flatMap((rerun) => {
      const target = targetOf(rerun, runs.get(rerun.run));
      if (typeof target !== 'string') return { ...rerun, ...target, target };
      rejected.push({ place: rerun.place, message: target });
      return [];
    });
    const recorded = await ctx.db.$queryRaw<Recorded[]>`
      SELECT "runId", arm, step, replay, method, attempt, succeeded, file
      FROM ${UNFILTERED.recordingReruns} o
      WHERE "runId" = ANY(${[...new Set(sent.map(({ runId }) => runId))]}::int[])`;
    const known = new Map(recorded.map((row) => [keyOf(row, row.attempt), row.succeeded]));
    const byPosition = isStoredByPosition(sent, recorded);
    const inFile = new Map<string, boolean>();

    const data: Prisma.RerunCreateManyInput[] = [];
    let duplicates = 0;
    for (const rerun of sent) {
      const { place, target, succeeded } = rerun;
      const attempt = rerun.numbered || byPosition ? rerun.attempt : `${file}:${rerun.attempt}`;
      const asSent = keyOf(target, rerun.attempt);
      const before = known.get(keyOf(target, attempt)) ?? inFile.get(asSent);
      inFile.set(asSent, before ?? succeeded);
      if (before === undefined) {
        data.push({ ...target, attempt, succeeded, file });
      } else if (before === succeeded) {
        duplicates++;
      } else {
        const message = `Attempt ${rerun.attempt} of ${rerun.replay || rerun.run} is recorded with the other outcome. Give a new rerun its own "attempt" or "round", or faultline replay another --seed.`;
        rejected.push({ place, message });
      }
    }
    const { count: added } = await ctx.db.rerun.createMany({ data, skipDuplicates: true });
    // Two imports at once can both take a row for new, and only one of them stores it.
    duplicates += data.length - added;
    rejected.sort((a, b) => a.place.localeCompare(b.place, 'en', { numeric: true }));
    await ctx.audit({ detail: { added, duplicates, rejected: rejected.length } });
    return { added, duplicates, errors, rejected };
  },
);
