import { describe, expect, it } from 'vitest';
import { decisive, seedMember } from '@/test/support/seed';
import { smallCampaign } from '@/test/support/small-campaign';
import { saveConstraints } from './constraints';
import { db } from '../platform/db';
import { claimRun, getAssignment, listOwnReviews, saveDraft, submitReview } from '../reviews';
import { claimDispute, holdDispute, submitRuling } from '../rulings';
import { getProjectDraft, publishGuideline, saveProjectDraft, saveRulingDraft } from '.';

const from = (who: { id: string }, tab: string) => ({ sender: { user: who.id, tab } });

async function reviewing() {
  const campaign = await smallCampaign();
  await claimRun(campaign.a, campaign.scope);
  return campaign;
}

async function disputed() {
  const campaign = await smallCampaign();
  await campaign.review(campaign.a, decisive(2));
  await campaign.review(campaign.b, decisive(6));
  return campaign;
}

describe('a review', () => {
  it('is not submitted over a newer draft, unless no version is named', async () => {
    const { a, target } = await reviewing();
    await saveDraft(a, { ...target, draft: decisive(9), baseVersion: 0, ...from(a, 'two') });
    const stale = { ...target, answer: decisive(5), draftVersion: 0 };
    await expect(submitReview(a, stale)).rejects.toMatchObject({
      details: { draft: { steps: [9] }, version: 1, tab: 'two', submitted: false },
    });
    expect(await submitReview(a, { ...target, answer: decisive(5) })).toMatchObject({ version: 1 });
  });

  it('is not replaced from a stale tab, and can be sent twice', async () => {
    const { a, target } = await reviewing();
    const first = { ...target, answer: decisive(9), draftVersion: 0 };
    expect(await submitReview(a, first)).toEqual(await submitReview(a, first));
    await expect(submitReview(a, { ...first, answer: decisive(5) })).rejects.toMatchObject({
      details: { draft: { steps: [9] }, submitted: true },
    });
  });

  it('takes one of a save and a submit that race from the same version', async () => {
    for (let round = 0; round < 8; round++) {
      const { a, target } = await reviewing();
      const results = await Promise.allSettled([
        submitReview(a, { ...target, answer: decisive(5), draftVersion: 0 }),
        saveDraft(a, { ...target, draft: decisive(9), baseVersion: 0 }),
      ]);
      expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    }
  });

  it('keeps an unsubmitted revision readable after the run closes', async () => {
    const { a, b, scope, target, review } = await smallCampaign();
    await review(a, decisive(2));
    const flagged = async () => (await listOwnReviews(a, scope)).items[0]!.hasUnsubmittedRevision;
    expect(await flagged()).toBe(false);
    expect((await saveDraft(a, { ...target, draft: decisive(7) })).review).toBe('revisable');
    await review(b, decisive(2));
    expect((await saveDraft(a, target)).review).toBe('final');
    expect((await getAssignment(a, target)).assignment).toMatchObject({
      mode: 'locked',
      draft: { steps: [2] },
      unsubmittedRevision: { steps: [7] },
    });
    expect(await flagged()).toBe(true);
  });

  it('is not taken from a page that someone else opened', async () => {
    const { a, b, target } = await reviewing();
    const refused = { code: 'unauthenticated' };
    const theirs = { ...target, ...from(b, 'one') };
    await expect(saveDraft(a, { ...theirs, draft: decisive(2) })).rejects.toMatchObject(refused);
    await expect(submitReview(a, { ...theirs, answer: decisive(2) })).rejects.toMatchObject(
      refused,
    );
  });
});

describe('a ruling', () => {
  const draft = { answer: decisive(2), rationale: 'Leaning to A.' };

  it('has a draft that only its writer gets back', async () => {
    const { project, judge, target } = await disputed();
    const other = await seedMember(project, 'adjudicator');
    await saveRulingDraft(judge, { ...target, draft });
    expect((await claimDispute(other, target)).dispute!.draft.draft.rationale).toBe('');
    await expect(
      saveRulingDraft(other, { ...target, draft, ...from(judge, 'one') }),
    ).rejects.toMatchObject({ code: 'unauthenticated' });
    await holdDispute(other, { ...target, held: false });
    expect((await claimDispute(judge, target)).dispute!.draft.draft).toEqual(draft);
  });

  it('is refused from a stale draft, can be sent twice, and is then said to be made', async () => {
    const { judge, run, target } = await disputed();
    await saveRulingDraft(judge, { ...target, draft });
    const ruling = { ...target, answer: decisive(6), rationale: 'B.', draftVersion: 0 };
    await expect(submitRuling(judge, ruling)).rejects.toMatchObject({ details: { draft } });
    for (let time = 0; time < 2; time++) await submitRuling(judge, { ...ruling, draftVersion: 1 });
    expect(await db().ruling.count({ where: { runId: run.id } })).toBe(1);
    await expect(claimDispute(judge, target)).rejects.toMatchObject({
      details: { ruledByYou: true },
    });
  });

  it('stays leased until its last tab leaves', async () => {
    const { judge, scope, target, row } = await disputed();
    for (const tab of ['one', 'two', 'three']) await claimDispute(judge, { ...target, tab });
    await holdDispute(judge, { ...target, held: false, tab: 'two' });
    await claimDispute(judge, { ...scope, except: [target.run], tab: 'three' });
    expect((await row()).rulingLeaseUserId).toBe(judge.id);
    await holdDispute(judge, { ...target, held: false, tab: 'one' });
    expect((await row()).rulingLeaseUserId).toBeNull();
  });
});

describe("a lead's draft", () => {
  it('is their own, and outlasts a save by their script', async () => {
    const { project, lead, scope } = await smallCampaign();
    const place = { ...scope, subject: 'constraints' as const };
    const draft = { basedOn: 0, text: 'half a rule' };
    await saveProjectDraft(lead, { ...place, draft, baseVersion: 0 });
    await saveConstraints(lead, { ...scope, text: '' });
    expect((await getProjectDraft(lead, place)).draft).toEqual(draft);
    expect((await getProjectDraft(await seedMember(project, 'lead'), place)).draft.text).toBe('');
    await expect(saveProjectDraft(lead, { ...place, draft: { text: 1 } })).rejects.toThrow(/text/);
  });

  it('takes one of two first saves', async () => {
    const { lead, scope } = await smallCampaign();
    const results = await Promise.allSettled(
      ['one', 'two'].map((text) =>
        saveProjectDraft(lead, {
          ...scope,
          subject: 'policy-document',
          draft: { text },
          baseVersion: 0,
        }),
      ),
    );
    expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  });

  it('survives a refused publication, and gives way to the one that succeeds', async () => {
    const { lead, scope } = await smallCampaign();
    const place = { ...scope, subject: 'guideline' as const };
    const draft = { ...(await getProjectDraft(lead, place)).start, text: 'New.', note: 'Shorter' };
    await saveProjectDraft(lead, { ...place, draft });
    const publish = (more: object) =>
      publishGuideline(lead, { ...scope, ...draft, ...more } as never);
    await expect(publish({ draftVersion: 0 })).rejects.toMatchObject({ details: { draft } });
    await expect(publish({ draftVersion: 1, baseVersion: 5 })).rejects.toThrow(/version 5/);
    expect(await getProjectDraft(lead, place)).toMatchObject({ draft, version: 1 });
    await publish({ draftVersion: 1 });
    expect(await getProjectDraft(lead, place)).toMatchObject({
      draft: { baseVersion: 2, text: 'New.', note: '' },
      submitted: true,
    });
  });
});
