import { expect, test } from 'vitest';
import { decisive, seedRun } from '@/test/support/seed';
import { smallCampaign } from '@/test/support/small-campaign';
import { storedRun } from '@/test/support/team';
import { dequeueRuns, queueRuns } from '../campaigns';
import { claimDispute, submitRuling } from '../rulings';
import { updatePolicy } from '.';

test('switching automatic queueing leaves the reviewer count of queued runs alone', async () => {
  const { project, scope, lead, a, run, review, row } = await smallCampaign();
  await queueRuns(lead, { ...scope, runs: [run.digest], reviewers: 1 });
  await review(a, decisive(2));
  const waiting = await seedRun(project);
  await dequeueRuns(lead, { ...scope, runs: [waiting.digest] });

  for (const autoQueue of [false, true]) {
    await updatePolicy(lead, { ...scope, policy: { autoQueue } });
    expect(await row()).toMatchObject({ state: 'single', finalStep: 2 });
  }
  expect(await storedRun(waiting)).toMatchObject({ state: 'open', reviewsWanted: 2 });
});

test.each(['being written', 'proposed'])(
  'asking for more reviewers does not take away a dispute whose ruling is %s',
  async (stage) => {
    const { scope, target, lead, judge, a, b, review, row } = await smallCampaign({
      consensus: true,
    });
    await review(a, decisive(2));
    await review(b, decisive(6));
    const ruling = { ...target, answer: decisive(2), rationale: 'The earlier one.' };
    await (stage === 'proposed' ? submitRuling(a, ruling) : claimDispute(judge, scope));

    await updatePolicy(lead, { ...scope, policy: { reviewers: 3 } });
    expect((await row()).state).toBe('disputed');
  },
);
