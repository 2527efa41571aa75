import { describe, expect, it } from 'vitest';
import { decisive, seedMember } from '@/test/support/seed';
import { smallCampaign } from '@/test/support/small-campaign';
import { getRunLabels, openRunLabels } from '../labels';
import type { UserActor } from '../platform/context';
import { db } from '../platform/db';
import { updatePolicy } from '../projects';
import { requestReview } from '../rulings';
import { claimRun, getComments, listSkips, saveComments, skipRun, submitReview } from '.';

async function commented() {
  const campaign = await smallCampaign();
  const { target, a } = campaign;
  const say = (who: UserActor, text: string, step = 3) =>
    saveComments(who, { ...target, comments: [{ step, text }] });
  await campaign.review(a, decisive(2));
  await say(a, 'From A');
  const seenBy = async (who: UserActor) => (await getComments(who, target)).others;
  return { ...campaign, say, seenBy };
}

describe('a comment', () => {
  it('is its author’s alone until the run closes', async () => {
    const { a, b, judge, lead, scope, target, seenBy } = await commented();
    await claimRun(b, scope);
    for (const who of [a, b, judge, lead]) expect(await seenBy(who)).toEqual([]);
    expect((await getComments(a, target)).yours.comments).toEqual([{ step: 3, text: 'From A' }]);
  });

  it('is then read by reviewers and adjudicators, under the letter of its review', async () => {
    const { project, a, b, judge, target, review, say, seenBy } = await commented();
    await review(b, decisive(6));
    const { reviews } = (await getRunLabels(judge, target)).labels!;
    const { letter } = reviews.find(({ answer }) => answer.steps[0] === 2)!;
    const shown = [{ step: 3, text: 'From A', by: `Reviewer ${letter}` }];
    expect(await seenBy(judge)).toEqual(shown);
    expect(await seenBy(b)).toEqual(shown);
    expect(await seenBy(await seedMember(project, 'annotator'))).toEqual([]);

    await say(judge, 'A reply');
    expect(await seenBy(a)).toEqual([{ step: 3, text: 'A reply', by: judge.name }]);
  });

  it('does not name an annotator who skipped the run', async () => {
    const { project, b, judge, scope, target, review, say, seenBy } = await commented();
    const skipper = await seedMember(project, 'annotator');
    await claimRun(skipper, scope);
    await say(skipper, 'Unsure', 1);
    await skipRun(skipper, target);
    await review(b, decisive(6));
    expect((await seenBy(judge))[0]).toEqual({ step: 1, text: 'Unsure', by: 'An annotator' });
    expect(await seenBy(skipper)).toEqual([]);
  });

  it('passes neither to nor from an extra review that is under way', async () => {
    const { project, b, judge, scope, target, review, say, seenBy } = await commented();
    await review(b, decisive(6));
    const third = await seedMember(project, 'annotator');
    await requestReview(judge, target);
    await claimRun(third, scope);
    await say(third, 'From C');
    expect(await seenBy(third)).toEqual([]);
    expect(await seenBy(judge)).toHaveLength(1);
    await submitReview(third, { ...target, answer: decisive(6) });
    expect(await seenBy(judge)).toContainEqual({ step: 3, text: 'From C', by: 'Reviewer C' });
  });

  it('is held back with the labels when a change of policy closes the run', async () => {
    const { lead, judge, a, scope, say, seenBy } = await commented();
    await say(judge, 'From the adjudicator');
    await updatePolicy(lead, { ...scope, policy: { reviewers: 1 }, holdLabels: true });
    for (const who of [a, lead]) expect(await seenBy(who)).toEqual([]);
  });

  it('does not give a hidden check away', async () => {
    const { b, run, review, seenBy } = await commented();
    await review(b, decisive(2));
    await db().run.update({ where: { id: run.id }, data: { purpose: 'check' } });
    expect(await seenBy(b)).toEqual([]);
  });

  it('is shown to a lead who opens the labels', async () => {
    const { lead, target, seenBy } = await commented();
    await openRunLabels(lead, { ...target, unblind: true });
    expect(await seenBy(lead)).toMatchObject([{ text: 'From A' }]);
  });

  it('is not overwritten from a stale tab, nor put outside the run', async () => {
    const { a, target, say } = await commented();
    await expect(
      saveComments(a, { ...target, comments: [], baseVersion: 0 }),
    ).rejects.toMatchObject({
      code: 'conflict',
      details: { draft: [{ text: 'From A' }], version: 1 },
    });
    await expect(say(a, 'Far', 11)).rejects.toThrow(/Step 11 is outside/);
    const twice = [1, 2].map((n) => ({ step: 1, text: `${n}` }));
    await expect(saveComments(a, { ...target, comments: twice })).rejects.toThrow(/only one/);
  });
});

describe('the reason for a skip', () => {
  it('reaches a lead at once, and its note when the run closes', async () => {
    const { project, a, b, lead, scope, target, review } = await smallCampaign();
    const skipper = await seedMember(project, 'annotator');
    await claimRun(skipper, scope);
    await skipRun(skipper, { ...target, reason: 'subject', note: 'Step 4 looks wrong' });
    const skip = { run: target.run, reason: 'subject' };
    expect((await listSkips(lead, scope)).items).toMatchObject([
      { ...skip, note: null, noteHidden: true },
    ]);
    const blind = await seedMember(project, 'lead', 'annotator');
    expect(await listSkips(blind, scope)).toMatchObject({ items: [], hiddenRuns: 1 });

    await review(a, decisive(2));
    await review(b, decisive(2));
    expect((await listSkips(blind, scope)).items).toMatchObject([
      { ...skip, note: 'Step 4 looks wrong', noteHidden: false },
    ]);
  });

  it('is optional, and is dropped from the list when the run is taken up again', async () => {
    const { a, b, lead, scope, target } = await smallCampaign();
    for (const who of [a, b]) await claimRun(who, scope);
    await skipRun(a, target);
    await skipRun(b, { ...target, note: 'Tired' });
    expect((await listSkips(lead, scope)).items).toMatchObject([{ reason: 'other' }]);
    await claimRun(b, target);
    expect((await listSkips(lead, scope)).items).toEqual([]);
  });
});
