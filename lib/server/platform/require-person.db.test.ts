import { expect, it } from 'vitest';
import { decisive } from '@/test/support/seed';
import { smallCampaign } from '@/test/support/small-campaign';
import { claimRun, saveDraft, submitReview } from '../reviews';
import { ALL_OPERATIONS } from '../serve/all-operations';
import { db } from './db';
import { serveApi } from './http/serve-api';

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

it('is refused when the query string says so, whatever the body says', async () => {
  const { a, scope, target, run } = await smallCampaign();
  await claimRun(a, scope);
  const send = (query: string) => {
    const url = `http://localhost/api/v1/projects/${target.project}/runs/${target.run}/review?${query}`;
    const body = JSON.stringify({ origin: 'person', answer: decisive(2) });
    return serveApi(ALL_OPERATIONS, new Request(url, { method: 'POST', body }), async () => a);
  };
  for (const query of ['origin=model', 'origin=person&origin=Model']) {
    expect((await (await send(query)).json()).error.message).toMatch(/origin "model"/);
  }
  expect(await db().review.count({ where: { runId: run.id } })).toBe(0);
  expect((await send('origin=person')).status).toBe(200);
});
