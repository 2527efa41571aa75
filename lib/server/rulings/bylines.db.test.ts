import { describe, expect, it } from 'vitest';
import { decisive, seedMember, seedProject, seedReview, seedRun } from '@/test/support/seed';
import { db } from '../platform/db';
import { getGuideline } from '../projects';
import { claimDispute, confirmRuling, setPrecedent, submitRuling } from '.';

const COMPOUND = { ...decisive(2), verdict: 'compound' as const, steps: [2, 8] };

async function dispute() {
  const project = await seedProject({ consensus: true });
  const row = await seedRun(project);
  const member = () => seedMember(project, 'annotator', 'adjudicator');
  const [a, b, judge] = [await member(), await member(), await member()];
  await seedReview(project, row, a, COMPOUND);
  await seedReview(project, row, b, decisive(4));
  const target = { project: project.slug, run: row.digest };
  const pinned = async () => {
    await setPrecedent(judge, { ...target, note: 'Both count.' });
    return (await getGuideline(b, { project: project.slug })).precedents[0];
  };
  return { a, b, judge, row, target, pinned, ruling: { ...target, rationale: 'Because.' } };
}

describe('a ruling', () => {
  it.each([
    [COMPOUND, true],
    [decisive(4), false],
  ])('settles a compound flag by its verdict alone', async (answer, compoundUpheld) => {
    const { judge, ruling, row } = await dispute();
    await submitRuling(judge, { ...ruling, answer });
    const stored = await db().ruling.findFirst({ where: { runId: row.id } });
    expect(stored).toMatchObject({ status: 'standing', compoundUpheld });
  });

  it('names an adjudicator who did not review the run', async () => {
    const { judge, ruling, pinned } = await dispute();
    await submitRuling(judge, { ...ruling, answer: COMPOUND });
    const { name } = await db().user.findUniqueOrThrow({ where: { id: judge.id } });
    expect(await pinned()).toMatchObject({
      by: name,
      createdAt: expect.stringMatching(/^2\d{3}-/),
    });
  });

  it("does not name one of the run's reviewers", async () => {
    const { a, b, target, ruling, pinned } = await dispute();
    await submitRuling(a, { ...ruling, answer: COMPOUND });
    const [proposal] = (await claimDispute(b, target)).dispute!.labels.rulings;
    expect(proposal).toMatchObject({ status: 'proposed', by: null });
    await confirmRuling(b, { ...target, ruling: proposal!.id });
    expect(await pinned()).toMatchObject({ by: null });
  });
});
