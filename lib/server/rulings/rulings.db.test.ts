import { describe, expect, it } from 'vitest';
import type { Answer } from '@/lib/core/labels/answer';
import { decisive, seedMember, seedReview, seedRun } from '@/test/support/seed';
import { smallCampaign } from '@/test/support/small-campaign';
import { setMemberRoles } from '../accounts';
import { db } from '../platform/db';
import { claimRun, getAssignment } from '../reviews';
import {
  claimDispute,
  confirmRuling,
  listDisputes,
  reopenRun,
  requestReview,
  setExclusion,
  setPrecedent,
  submitRuling,
} from '.';

async function dispute(policy = {}, second: Answer = decisive(6)) {
  const campaign = await smallCampaign(policy);
  await campaign.review(campaign.a, decisive(2, { findings: [{ step: 1 }] }));
  await campaign.review(campaign.b, second);
  return {
    ...campaign,
    ruling: { ...campaign.target, answer: decisive(4), rationale: 'Step 2 was repaired.' },
  };
}

describe('the adjudication queue', () => {
  it('gives reasons, puts the widest gap first and pages without loss', async () => {
    const { project, scope, judge, run } = await dispute();
    const wide = await seedRun(project);
    await seedReview(project, wide, 'One', decisive(1));
    await seedReview(project, wide, 'Two', decisive(10, { failureClass: 'grader' }));

    const first = await listDisputes(judge, { ...scope, limit: 1 });
    expect(first).toMatchObject({ total: 2, byReason: { step: 2, class: 1 } });
    expect(first.items).toMatchObject([
      { run: wide.digest, reasons: ['step', 'class'], distance: 9 },
    ]);
    const second = await listDisputes(judge, { ...scope, limit: 1, cursor: first.nextCursor! });
    expect(second).toMatchObject({ items: [{ run: run.digest }], nextCursor: null });
  });

  it('shows reviewers as A and B, with nothing that names them, in no fixed order', async () => {
    const { project, scope, judge, a, b } = await dispute();
    const firstSteps = new Set();
    for (let i = 0; i < 24; i++) {
      const run = await seedRun(project);
      await seedReview(project, run, a, decisive(2));
      await seedReview(project, run, b, decisive(6));
      const { labels } = (await claimDispute(judge, { ...scope, run: run.digest })).dispute!;
      expect(JSON.stringify(labels)).not.toMatch(
        new RegExp([a.id, a.name, b.id, b.name].join('|')),
      );
      firstSteps.add(labels.reviews.find((review) => review.letter === 'A')!.answer.steps[0]);
    }
    expect(firstSteps).toEqual(new Set([2, 6]));
  });

  it('leases a dispute to one adjudicator', async () => {
    const { project, scope, judge, ruling } = await dispute();
    const judges = [judge, await seedMember(project, 'adjudicator')];
    const claims = await Promise.all(judges.map((each) => claimDispute(each, scope)));
    expect(claims.filter((claim) => claim.dispute)).toHaveLength(1);
    const other = judges[claims.findIndex((claim) => !claim.dispute)]!;
    await expect(submitRuling(other, ruling)).rejects.toThrow(/Someone else is ruling/);
  });
});

describe('a ruling', () => {
  it('becomes the final label once, and its reviewers can read it', async () => {
    const { judge, a, target, ruling, row, run } = await dispute();
    await submitRuling(judge, ruling);
    await submitRuling(judge, ruling);
    expect(await row()).toMatchObject({ state: 'ruled', finalStep: 4 });
    expect(await db().ruling.count({ where: { runId: run.id } })).toBe(1);
    expect((await getAssignment(a, target)).assignment?.ruling?.rationale).toBe(ruling.rationale);
  });

  it('needs a rationale, and an adjudicator who did not review the run', async () => {
    const { judge, a, lead, scope, ruling } = await dispute();
    await expect(submitRuling(judge, { ...ruling, rationale: ' ' })).rejects.toThrow(/rationale/);
    await setMemberRoles(lead, { ...scope, user: a.id, roles: ['annotator', 'adjudicator'] });
    await expect(submitRuling(a, ruling)).rejects.toThrow(/You reviewed this run/);
    expect(await listDisputes(a, scope)).toMatchObject({ total: 0, ownRuns: 1 });
  });

  it('refuses a compound flag that contradicts the verdict', async () => {
    const { judge, ruling, row } = await dispute(
      {},
      { ...decisive(2), verdict: 'compound', steps: [2, 8] },
    );
    await expect(submitRuling(judge, { ...ruling, compoundUpheld: true })).rejects.toThrow(
      /differ/,
    );
    await submitRuling(judge, { ...ruling, compoundUpheld: false });
    expect((await row()).finalVerdict).toBe('decisive');
  });

  it('credits a merged finding to the reviewer behind the letter', async () => {
    const { judge, a, scope, ruling, row } = await dispute();
    const { reviews } = (await claimDispute(judge, scope)).dispute!.labels;
    const credit = reviews.find((review) => review.answer.findings.length)!.letter;
    await submitRuling(judge, {
      ...ruling,
      answer: decisive(4, { findings: [{ step: 1, credit }] }),
    });
    expect((await row()).finalLabel).toMatchObject({ findings: [{ credit: `user:${a.id}` }] });
  });

  it('is kept when its run is reopened', async () => {
    const { judge, lead, scope, target, ruling } = await dispute();
    await submitRuling(judge, ruling);
    await reopenRun(lead, target);
    expect((await claimDispute(judge, scope)).dispute?.labels).toMatchObject({
      reasons: ['step', 'reopened'],
      rulings: [{ status: 'superseded', rationale: ruling.rationale }],
    });
  });

  it('that is proposed again with another kind of dispute records the new kind', async () => {
    const { a, ruling, run } = await dispute({ consensus: true });
    await submitRuling(a, { ...ruling, disputeKind: 'slip' });
    await submitRuling(a, { ...ruling, disputeKind: 'ambiguous' });
    expect(
      await db().ruling.findMany({ where: { runId: run.id, status: 'proposed' } }),
    ).toMatchObject([{ disputeKind: 'ambiguous' }]);
  });

  it('by consensus stands only once the other reviewer confirms it', async () => {
    const { a, b, scope, target, ruling, row } = await dispute({ consensus: true });
    expect(await submitRuling(a, ruling)).toEqual({ status: 'proposed' });
    expect((await row()).state).toBe('disputed');
    const { id } = await db().ruling.findFirstOrThrow({ where: { userId: a.id } });
    await expect(confirmRuling(a, { ...target, ruling: id })).rejects.toThrow(/Another reviewer/);
    expect((await listDisputes(b, scope)).items).toMatchObject([{ status: 'to_confirm' }]);
    await confirmRuling(b, { ...target, ruling: id });
    expect(await row()).toMatchObject({ state: 'ruled', finalStep: 4 });
  });
});

describe('an adjudicator', () => {
  it('can ask for a third review, which informs the ruling and is not counted', async () => {
    const { project, judge, scope, target, review, row } = await dispute();
    await expect(requestReview(judge, target)).rejects.toThrow(/Nobody is left/);
    const third = await seedMember(project, 'annotator');
    await requestReview(judge, target);
    expect((await claimDispute(judge, scope)).dispute).toBeNull();

    await review(third, decisive(6));
    expect(await row()).toMatchObject({ state: 'disputed', reviewsIn: 2, openSlots: 0 });
    expect((await claimDispute(judge, scope)).dispute?.labels.reviews[2]).toMatchObject({
      letter: 'C',
      kind: 'extra',
    });
  });

  it('can exclude a run and bring it back', async () => {
    const { judge, target, row } = await dispute();
    await setExclusion(judge, { ...target, reason: 'The trace is cut off.' });
    expect((await row()).state).toBe('excluded');
    await setExclusion(judge, { ...target, reason: null });
    expect((await row()).state).toBe('disputed');
  });

  it('can pin a precedent, whose run is never assigned again', async () => {
    const { project, judge, scope, target, ruling, run } = await dispute();
    await submitRuling(judge, ruling);
    await setPrecedent(judge, { ...target, note: 'A repaired error is not decisive.' });
    await setPrecedent(judge, { ...target, note: null });
    await db().run.update({ where: { id: run.id }, data: { purpose: 'training' } });
    expect((await claimRun(await seedMember(project, 'annotator'), scope)).assignment).toBeNull();
  });
});
