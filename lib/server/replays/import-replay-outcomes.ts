import * as contracts from '@/lib/core/api/replays';
import { correctionSchema } from '@/lib/core/labels/answer';
import { replayId } from '@/lib/formats/release/replay';
import { readReplayOutcomes, type Rerun } from '@/lib/formats/release/replay-outcomes';
import type { ProjectContext } from '../platform/context';
import { json, type Prisma, type Row } from '../platform/db';
import { operation } from '../platform/operation';
import { replayableSql } from './replayable';

async function currentReplays(ctx: ProjectContext, ids: string[]) {
  const digests = ids.map((id) => id.slice(0, id.lastIndexOf('-')));
  const rows = await ctx.db.$queryRaw<{ id: number; digest: string; correction: unknown }[]>`
    SELECT r.id, r.digest, r."finalLabel" -> 'correction' AS correction FROM "Run" r
    WHERE r.digest = ANY(${digests}::text[]) AND ${replayableSql(ctx)}`;
  return new Map(
    rows.map((row) => {
      const correction = correctionSchema.parse(row.correction);
      return [replayId(row.digest, correction), { runId: row.id, correction: json(correction) }];
    }),
  );
}

type Recorded = Pick<Row.Rerun, 'replay' | 'attempt' | 'succeeded' | 'file'>;

const keyOf = ({ replay, attempt }: Pick<Rerun, 'replay' | 'attempt'>): string =>
  `${replay} ${attempt}`;

/** Reruns that name no file are stored under bare positions. Whether these rows are exactly those. */
function isStoredByPosition(reruns: Rerun[], recorded: Recorded[]): boolean {
  const outline = (rows: Omit<Recorded, 'file'>[]) =>
    rows
      .map((row) => `${keyOf(row)} ${row.succeeded}`)
      .sort()
      .join();
  const named = new Set(reruns.map(({ replay }) => replay));
  return (
    outline(reruns) === outline(recorded.filter(({ replay, file }) => !file && named.has(replay)))
  );
}

export const importReplayOutcomes = operation(
  contracts.importReplayOutcomes,
  async (ctx, input) => {
    const { reruns, rejected, file } = readReplayOutcomes(input.text);
    const replays = await currentReplays(
      ctx,
      reruns.map(({ replay }) => replay),
    );
    const recorded = await ctx.db.$queryRaw<Recorded[]>`
      SELECT replay, attempt, succeeded, file FROM "Rerun"
      WHERE "runId" = ANY(${[...replays.values()].map(({ runId }) => runId)}::int[])`;
    const known = new Map(recorded.map((rerun) => [keyOf(rerun), rerun.succeeded]));
    const byPosition = isStoredByPosition(
      reruns.filter(({ replay }) => replays.has(replay)),
      recorded,
    );
    const inFile = new Map<string, boolean>();

    const data: Prisma.RerunCreateManyInput[] = [];
    let duplicates = 0;
    for (const rerun of reruns) {
      const { place, replay, succeeded } = rerun;
      const attempt = rerun.numbered || byPosition ? rerun.attempt : `${file}:${rerun.attempt}`;
      const target = replays.get(replay);
      const before = known.get(keyOf({ replay, attempt })) ?? inFile.get(keyOf(rerun));
      inFile.set(keyOf(rerun), before ?? succeeded);
      if (!target) {
        const message = `This project has no replay "${replay.slice(0, 80)}". If its correction has changed, export the runs again.`;
        rejected.push({ place, message });
      } else if (before === undefined) {
        data.push({ ...target, replay, attempt, succeeded, file });
      } else if (before === succeeded) {
        duplicates++;
      } else {
        const message = `Attempt ${rerun.attempt} of ${replay} is recorded with the other outcome. Give a new rerun its own "attempt".`;
        rejected.push({ place, message });
      }
    }
    const { count: added } = await ctx.db.rerun.createMany({ data, skipDuplicates: true });
    await ctx.audit({ detail: { added, duplicates, rejected: rejected.length } });
    return { added, duplicates, rejected };
  },
);
