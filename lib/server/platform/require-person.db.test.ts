import { expect, it } from 'vitest';
import { decisive } from '@/test/support/seed';
import { smallCampaign } from '@/test/support/small-campaign';
import { claimRun, saveDraft, submitReview } from '../reviews';
import { db } from './db';

it("a model's label is refused as a review and as a draft, wherever it says so", async () => {
  const { a, scope, target, run } = await smallCampaign();
  await claimRun(a, scope);
  const [answer, model] = [decisive(2), { origin: 'model' }];
  const sent = [
    () => submitReview(a, { ...target, ...model, answer }),
    () => submitReview(a, { ...target, answer: { ...answer, ...model } }),
    () => saveDraft(a, { ...target, draft: { ...answer, ...model } }),
  ];
  for (const send of sent) await expect(send()).rejects.toThrow(/origin "model"/);
  expect(await db().review.count({ where: { runId: run.id } })).toBe(0);
  const own = { ...target, origin: 'person', answer };
  expect((await submitReview(a, own)).counted).toBe(true);
});
