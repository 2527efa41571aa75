import { describe, expect, it } from 'vitest';
import { smallCampaign } from '@/test/support/small-campaign';
import { decisive, plainSteps, seedMember, seedProject, seedRun } from '@/test/support/seed';
import { db } from '../platform/db';
import { updatePolicy } from '../projects';
import { claimRun, getAssignment, listOwnReviews, saveDraft, submitReview } from '.';

const drafted = (shouldHave: string) => ({ verdict: null, steps: [], findings: [], shouldHave });

describe('a draft', () => {
  it('is not overwritten by a tab that has not seen it', async () => {
    const { a, scope, target } = await smallCampaign();
    await claimRun(a, scope);
    await saveDraft(a, { ...target, draft: drafted('first tab'), baseVersion: 0 });
    await expect(
      saveDraft(a, { ...target, draft: drafted('second tab'), baseVersion: 0 }),
    ).rejects.toMatchObject({
      code: 'conflict',
      details: { draft: drafted('first tab'), version: 1 },
    });
  });

  it('may hold any text, U+0000 included', async () => {
    const { a, scope, target } = await smallCampaign();
    await claimRun(a, scope);
    await saveDraft(a, { ...target, draft: drafted("a\0b\ud800'; --") });
    expect((await getAssignment(a, scope)).assignment?.draft?.shouldHave).toBe(
      "a\u2400b\ufffd'; --",
    );
  });
});

describe('submitting', () => {
  it('stores one version however often the same answer is sent', async () => {
    const { a, b, scope, target, review, run } = await smallCampaign();
    await review(b, decisive(4));
    await claimRun(a, scope);
    const send = () => submitReview(a, { ...target, answer: decisive(4), activeMs: 9000 });
    expect((await Promise.all([send(), send(), send()])).map((reply) => reply.version)).toEqual([
      1, 1, 1,
    ]);
    expect(await db().review.findMany({ where: { runId: run.id, userId: a.id } })).toMatchObject([
      { activeMs: 9000, guidelineVersion: 1, answer: { actor: 'assistant' } },
    ]);
  });

  it('can be revised until all reviews are in, and keeps each version', async () => {
    const { a, b, scope, target, review, row } = await smallCampaign();
    await review(a, decisive(2));
    await submitReview(a, { ...target, answer: decisive(4) });
    expect((await listOwnReviews(a, scope)).items).toMatchObject([{ status: 'revisable' }]);
    await review(b, decisive(4));

    await expect(submitReview(a, { ...target, answer: decisive(6) })).rejects.toThrow(
      /no longer be revised/,
    );
    expect(await row()).toMatchObject({ state: 'agreed', finalStep: 4 });
    const versions = await db().reviewVersion.findMany({
      where: { review: { userId: a.id } },
      orderBy: { version: 'asc' },
    });
    expect(versions).toMatchObject([{ answer: { steps: [2] } }, { answer: { steps: [4] } }]);
  });

  it.each([
    ['a step outside the run', decisive(11), /Step 11 is outside this run, which has 10/],
    ['an unknown class', decisive(2, { failureClass: 'luck' }), /"luck" is not a class/],
    ['no remedy', decisive(2, { shouldHave: ' ' }), /what should have happened/],
    [
      'a link back in time',
      decisive(2, { findings: [{ step: 5, recoveredAt: 3 }] }),
      /later steps/,
    ],
    ['a compound case of one step', { ...decisive(2), verdict: 'compound' }, /steps/],
  ])('refuses %s by name', async (_, answer, message) => {
    const { a, review } = await smallCampaign();
    await expect(review(a, answer as never)).rejects.toThrow(message);
  });

  it('refuses a run that was never assigned', async () => {
    const { a, target } = await smallCampaign();
    await expect(submitReview(a, { ...target, answer: decisive(2) })).rejects.toThrow(
      /not been assigned/,
    );
  });

  it('holds a quote to its code-point offsets', async () => {
    const project = await seedProject();
    const steps = plainSteps(2).map((step) => ({
      ...step,
      parts: [{ type: 'text' as const, text: '😀 total 42' }],
    }));
    const target = { project: project.slug, run: (await seedRun(project, { steps })).digest };
    const annotator = await seedMember(project, 'annotator');
    await claimRun(annotator, { project: project.slug });
    const quoting = (start: number) => {
      const evidence = [{ quote: 'total', part: 0, start, end: start + 5 }];
      return submitReview(annotator, {
        ...target,
        answer: decisive(2, { findings: [{ step: 2, evidence }] }),
      });
    };
    await expect(quoting(3)).rejects.toThrow(/not the text at its offsets/);
    await expect(quoting(2)).resolves.toMatchObject({ version: 1 });
  });
});

describe('a change of policy', () => {
  it('settles runs anew and keeps every review', async () => {
    const { a, b, lead, scope, review, row } = await smallCampaign();
    await review(a, decisive(3));
    await review(b, decisive(4));
    const after = async (policy: object) => {
      await updatePolicy(lead, { ...scope, policy });
      return row();
    };
    expect(await after({ tolerance: 1 })).toMatchObject({ state: 'agreed', finalStep: 3 });
    expect(await after({ reviewers: 3 })).toMatchObject({
      state: 'open',
      openSlots: 1,
      finalLabel: null,
    });
    expect(await after({ reviewers: 1, tolerance: 0 })).toMatchObject({
      state: 'disputed',
      reviewsIn: 2,
    });
  });
});
