import { describe, expect, it } from 'vitest';
import { decisive, seedMember, seedReview, seedRun } from '@/test/support/seed';
import { smallCampaign } from '@/test/support/small-campaign';
import { removeMember } from '../accounts';
import { getDashboard } from '../agreement';
import { getRunLabels } from '../labels';
import { db } from '../platform/db';
import { updatePolicy } from '../projects';
import { releasedLabels } from '../releases/released-labels';
import { claimRun, getAssignment, skipRun, submitReview } from '../reviews';
import {
  cancelReviewRequest,
  claimDispute,
  confirmRuling,
  listDisputes,
  reopenRun,
  requestReview,
  setPrecedent,
  submitRuling,
  undoReopening,
} from '.';

async function reviewed(steps: [number, number], policy = {}) {
  const campaign = await smallCampaign(policy);
  const { project, run, target, lead } = campaign;
  await campaign.review(campaign.a, decisive(steps[0]));
  await campaign.review(campaign.b, decisive(steps[1]));
  return {
    ...campaign,
    ruling: { ...target, answer: decisive(4), rationale: 'Step 2 was repaired.' },
    labels: async () => (await getRunLabels(lead, target)).labels!,
    released: () => released(project, run.id),
  };
}

async function released(project: Parameters<typeof releasedLabels>[0], id: number) {
  const run = await db().run.findUniqueOrThrow({
    where: { id },
    include: { reviews: true, rulings: { orderBy: { id: 'asc' } } },
  });
  return releasedLabels(project, run, run.reviews, run.rulings);
}

describe('a ruling on a dispute that is over', () => {
  it('is refused with what really happened', async () => {
    const { project, judge, ruling } = await reviewed([2, 8]);
    await submitRuling(judge, ruling);
    const late = { ...ruling, rationale: 'Second thoughts.' };
    await expect(submitRuling(judge, late)).rejects.toThrow('You have ruled on this run.');
    const other = await seedMember(project, 'adjudicator');
    await expect(submitRuling(other, late)).rejects.toThrow('Someone else has ruled on it.');
  });

  it('blames nobody when the run is back in review', async () => {
    const { scope, lead, judge, ruling } = await reviewed([2, 8]);
    await updatePolicy(lead, { ...scope, policy: { reviewers: 3 } });
    await expect(submitRuling(judge, ruling)).rejects.toMatchObject({
      message: expect.stringContaining('back in review'),
      details: { disputeOver: true },
    });
  });
});

describe('a request for another review', () => {
  it('goes before started runs, and its note reaches whoever rules but not the reviewer', async () => {
    const { project, judge, scope, target } = await reviewed([2, 6]);
    for (let n = 0; n < 30; n++)
      await seedReview(project, await seedRun(project), 'One', decisive(1));
    const third = await seedMember(project, 'annotator');
    const note = 'Is it step 2 or step 6?';
    expect(await requestReview(judge, { ...target, note })).toEqual({ ok: true, annotators: 1 });

    const claim = await claimRun(third, scope);
    expect(claim.assignment?.view.run.id).toBe(target.run);
    expect(JSON.stringify([claim, await getAssignment(third, target)])).not.toContain(note);
    await submitReview(third, { ...target, answer: decisive(6) });
    expect((await claimDispute(judge, scope)).dispute?.labels.reviewRequest).toEqual({
      note,
      waiting: false,
    });
  });

  it('can be withdrawn, and a review that was begun is still kept', async () => {
    const { project, judge, scope, target, row } = await reviewed([2, 6]);
    const third = await seedMember(project, 'annotator');
    await requestReview(judge, target);
    await cancelReviewRequest(judge, target);
    expect((await claimRun(third, scope)).assignment).toBeNull();
    await expect(cancelReviewRequest(judge, target)).rejects.toThrow(/not waiting/);

    await requestReview(judge, target);
    await claimRun(third, scope);
    await cancelReviewRequest(judge, target);
    expect((await listDisputes(judge, scope)).items).toMatchObject([{ status: 'ready' }]);
    expect(await submitReview(third, { ...target, answer: decisive(6) })).toMatchObject({
      counted: true,
    });
    expect(await row()).toMatchObject({ state: 'disputed', openSlots: 0 });
  });

  it('is refused when the only free annotator has skipped the run', async () => {
    const { project, judge, scope, target } = await reviewed([2, 6]);
    const third = await seedMember(project, 'annotator');
    await requestReview(judge, target);
    await claimRun(third, scope);
    await skipRun(third, target);
    await expect(requestReview(judge, target)).rejects.toThrow(/Nobody is left/);
  });
});

describe('reopening', () => {
  it("keeps a precedent's note, and taking it back restores the ruling, not a proposal", async () => {
    const { a, judge, lead, target, ruling, labels, row } = await reviewed([2, 6], {
      consensus: true,
    });
    await submitRuling(judge, ruling);
    await setPrecedent(lead, { ...target, note: 'Repaired errors.' });
    await reopenRun(lead, target);
    expect(await labels()).toMatchObject({
      precedentNote: null,
      formerNote: 'Repaired errors.',
      referred: true,
    });

    await submitRuling(a, { ...ruling, answer: decisive(8) });
    await undoReopening(lead, target);
    expect(await row()).toMatchObject({ state: 'ruled', finalStep: 4, disputeReasons: ['step'] });
    await expect(undoReopening(lead, target)).rejects.toThrow(/not reopened/);
  });

  it('for a spot check is taken back only while nobody is ruling', async () => {
    const { judge, lead, scope, target, row } = await reviewed([2, 2]);
    await reopenRun(lead, target);
    await claimDispute(judge, scope);
    await expect(undoReopening(lead, target)).rejects.toThrow(/Someone is ruling/);
    await undoReopening(judge, target);
    expect(await row()).toMatchObject({ state: 'agreed', finalStep: 2 });
  });
});

describe('a proposal that nobody could confirm', () => {
  it('against an imported review stands, and a release says so, even after a reopening', async () => {
    const { project, run, a, lead, judge, scope, target, review } = await smallCampaign({
      consensus: true,
    });
    await removeMember(lead, { ...scope, user: judge.id });
    await seedReview(project, run, 'Data set', decisive(6));
    await review(a, decisive(2));
    expect(JSON.stringify(await getDashboard(lead, scope))).not.toContain('no_ruler_left');
    expect((await claimDispute(a, scope)).dispute).toMatchObject({ unconfirmed: true });
    const ruling = { ...target, answer: decisive(2), rationale: 'Step 6 only repeats it.' };
    expect(await submitRuling(a, ruling)).toEqual({ status: 'standing' });
    await reopenRun(lead, target);
    await submitRuling(a, { ...ruling, answer: decisive(3) });
    expect(await released(project, run.id)).toMatchObject({
      final: { basis: 'unconfirmed', steps: [3] },
      rulings: [
        { superseded: true, unconfirmed: true },
        { consensus: false, unconfirmed: true },
      ],
    });
  });

  it('waits while anyone could, and can be let stand once they have all left', async () => {
    const { a, b, judge, lead, scope, target, ruling, released } = await reviewed([2, 6], {
      consensus: true,
    });
    await removeMember(lead, { ...scope, user: b.id });
    expect(await submitRuling(a, ruling)).toEqual({ status: 'proposed' });
    const { id } = await db().ruling.findFirstOrThrow({ where: { userId: a.id } });
    await expect(confirmRuling(a, { ...target, ruling: id })).rejects.toThrow(/Another reviewer/);

    await removeMember(lead, { ...scope, user: judge.id });
    expect((await listDisputes(a, scope)).items).toMatchObject([{ status: 'to_confirm' }]);
    await confirmRuling(a, { ...target, ruling: id });
    expect((await released()).final?.basis).toBe('unconfirmed');
  });

  it("on a lone lead's spot check is foreseen, and possible once the policy allows it", async () => {
    const { project, run, lead, judge, scope, target, review } = await smallCampaign({
      reviewers: 1,
    });
    await removeMember(lead, { ...scope, user: judge.id });
    const alone = await seedMember(project, 'lead', 'adjudicator', 'annotator');
    await review(alone, decisive(2));
    expect((await getRunLabels(alone, target)).labels?.nobodyToRule).toBe(true);
    await reopenRun(alone, target);
    await updatePolicy(alone, { ...scope, policy: { consensus: true } });
    expect((await getRunLabels(alone, target)).labels?.nobodyToRule).toBe(false);
    await submitRuling(alone, { ...target, answer: decisive(2), rationale: 'It holds.' });
    expect((await released(project, run.id)).final?.basis).toBe('unconfirmed');
  });
});
