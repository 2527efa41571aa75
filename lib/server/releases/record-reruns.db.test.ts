import { expect, it } from 'vitest';
import { maskedRanges, replayId } from '@/lib/formats/release/replay-line';
import { decisive, seedProject, seedReview, seedRun } from '@/test/support/seed';
import { OPERATOR } from '../platform/context';
import { db } from '../platform/db';
import { importReplayOutcomes, listReplays } from '.';

async function setUp(text = 'Better.') {
  const project = await seedProject();
  const scope = { project: project.slug };
  const run = await seedRun(project);
  const correction = { step: 4, part: 0, text };
  for (const source of ['One', 'Two'])
    await seedReview(project, run, source, decisive(4, { correction }));
  const replay = replayId(run.digest, correction);
  const send = (rows: string[], header = 'replay,outcome', end = '\n', id = replay) =>
    importReplayOutcomes(OPERATOR, {
      ...scope,
      text: [header, ...rows.map((row) => `${id},${row}`)].join(end),
    });
  const tally = async () => (await listReplays(OPERATOR, scope)).items[0];
  return { stored: { runId: run.id, step: 4, replay, correction }, send, tally };
}

it('a second file without attempts adds reruns, and the same file again does not', async () => {
  const { send, tally } = await setUp();
  await send(['succeeded']);
  expect(await send(['failed', 'failed'])).toEqual({
    added: 2,
    duplicates: 0,
    errors: 0,
    rejected: [],
  });
  expect(await send(['failed', 'failed'], 'Replay,Outcome', '\r\n')).toMatchObject({
    added: 0,
    duplicates: 2,
  });
  expect(await tally()).toMatchObject({ reruns: 3, succeeded: 1, status: 'unconfirmed' });
});

it('files that differ only in another column are different reruns', async () => {
  const { send, tally } = await setUp();
  for (const seed of [1, 2, 2]) await send([`failed,${seed}`], 'replay,outcome,seed');
  await send(['failed,1'], 'replay,outcome,attempt');
  await send(['failed,1.0'], 'replay,outcome,attempt');
  expect(await tally()).toMatchObject({ reruns: 3 });
});

it('a file whose reruns are stored under bare positions is not counted again', async () => {
  const { stored, send } = await setUp();
  await db().rerun.create({ data: { ...stored, attempt: '1', succeeded: true } });
  expect(await send(['succeeded'])).toMatchObject({ added: 0, duplicates: 1 });
  expect(await send(['succeeded', 'failed'])).toMatchObject({ added: 2 });
});

it('a rerun of a correction that a release masked is recorded for that correction', async () => {
  const { stored, send } = await setUp('🔑 Send key 12345, then é.');
  const masked = { ...stored.correction, text: '🔑 Send key █████, then █.' };
  const id = replayId(stored.replay.split('-')[0]!, masked);
  const header = 'replay,arm,outcome,masked';
  const row = (ranges: string) => [`corrected,succeeded,${ranges}`];
  expect((await send(row(''), header, '\n', id)).rejected).toHaveLength(1);
  expect((await send(row(maskedRanges(masked.text)), header, '\n', id)).added).toBe(1);
  expect(await db().rerun.findMany({ where: { runId: stored.runId } })).toMatchObject([stored]);
});
