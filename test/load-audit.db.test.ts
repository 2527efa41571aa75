import { describe, expect, it } from 'vitest';
import { Tally } from '@/bench/load/tally';
import { db } from '@/lib/server/platform/db';
import { claimRun, saveDraft } from '@/lib/server/reviews';
import { decisive, seedMember, seedProject, seedRun } from './support/seed';

async function reviewer() {
  const row = await seedProject();
  const actor = await seedMember(row, 'annotator');
  const { digest: run, id: runId } = await seedRun(row);
  await claimRun(actor, { project: row.slug });
  const tally = new Tally();
  const save = (shouldHave: string) =>
    saveDraft(actor, { project: row.slug, run, draft: { ...decisive(1), shouldHave } });
  const acknowledge = (text: string) =>
    tally.acknowledge({ kind: 'draft', email: actor.email, subject: run, text });
  return { tally, save, acknowledge, runId };
}

describe("the load benchmark's count of lost writes", () => {
  it('counts a write that was never stored, although a later one was', async () => {
    const { tally, save, acknowledge } = await reviewer();
    await save('first');
    await acknowledge('first');
    await acknowledge('second');
    await save('third');
    await acknowledge('third');
    expect(await tally.countLost()).toBe(1);
  });

  it('counts a write that was stored and has gone by the end', async () => {
    const { tally, save, acknowledge, runId } = await reviewer();
    await save('first');
    await acknowledge('first');
    expect(await tally.countLost()).toBe(0);
    await db().assignment.deleteMany({ where: { runId } });
    expect(await tally.countLost()).toBe(1);
  });
});
