import * as contracts from '@/lib/core/api/replays';
import { correctionSchema } from '@/lib/core/labels/answer';
import { replayId } from '@/lib/formats/release/replay';
import { readReplayOutcomes } from '@/lib/formats/release/replay-outcomes';
import type { ProjectContext } from '../platform/context';
import { json, type Prisma } from '../platform/db';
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

export const importReplayOutcomes = operation(
  contracts.importReplayOutcomes,
  async (ctx, input) => {
    const { reruns, rejected } = readReplayOutcomes(input.text);
    const replays = await currentReplays(
      ctx,
      reruns.map(({ replay }) => replay),
    );
    const recorded = await ctx.db.$queryRaw<{ key: string; succeeded: boolean }[]>`
    SELECT replay || ' ' || attempt AS key, succeeded FROM "Rerun"
    WHERE "runId" = ANY(${[...replays.values()].map(({ runId }) => runId)}::int[])`;
    const known = new Map(recorded.map(({ key, succeeded }) => [key, succeeded]));

    const data: Prisma.RerunCreateManyInput[] = [];
    let duplicates = 0;
    for (const { place, replay, attempt, succeeded } of reruns) {
      const target = replays.get(replay);
      const before = known.get(`${replay} ${attempt}`);
      if (!target) {
        const message = `This project has no replay "${replay.slice(0, 80)}". If its correction has changed, export the runs again.`;
        rejected.push({ place, message });
      } else if (before === undefined) {
        known.set(`${replay} ${attempt}`, succeeded);
        data.push({ ...target, replay, attempt, succeeded });
      } else if (before === succeeded) {
        duplicates++;
      } else {
        const message = `Attempt ${attempt} of ${replay} is recorded with the other outcome. Give a new rerun its own "attempt".`;
        rejected.push({ place, message });
      }
    }
    const { count: added } = await ctx.db.rerun.createMany({ data, skipDuplicates: true });
    await ctx.audit({ detail: { added, duplicates, rejected: rejected.length } });
    return { added, duplicates, rejected };
  },
);
