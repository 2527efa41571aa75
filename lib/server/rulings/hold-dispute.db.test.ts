import { expect, it } from 'vitest';
import { decisive, seedMember } from '@/test/support/seed';
import { smallCampaign } from '@/test/support/small-campaign';
import { db } from '../platform/db';
import { claimDispute, holdDispute } from '.';

async function claimedDispute() {
  const campaign = await smallCampaign();
  await campaign.review(campaign.a, decisive(2));
  await campaign.review(campaign.b, decisive(6));
  await claimDispute(campaign.judge, campaign.target);
  return {
    ...campaign,
    other: await seedMember(campaign.project, 'adjudicator'),
    endLeaseIn: (ms: number) =>
      db().run.update({
        where: { id: campaign.run.id },
        data: { rulingLeaseUntil: new Date(Date.now() + ms) },
      }),
  };
}

it('renews the lease of the adjudicator who holds a dispute', async () => {
  const { judge, target, row, endLeaseIn } = await claimedDispute();
  const before = await endLeaseIn(60_000);
  await holdDispute(judge, { ...target, held: true });
  expect(+(await row()).rulingLeaseUntil!).toBeGreaterThan(+before.rulingLeaseUntil!);
});

it('lets nobody else take or end the lease until its holder lets go', async () => {
  const { judge, other, scope, target } = await claimedDispute();
  await holdDispute(other, { ...target, held: false });
  await expect(holdDispute(other, { ...target, held: true })).rejects.toThrow(/Someone else/);

  await holdDispute(judge, { ...target, held: false });
  expect((await claimDispute(other, scope)).dispute?.view.run.id).toBe(target.run);
});

it('does not renew a lapsed lease that has gone to someone else', async () => {
  const { judge, other, target, row, endLeaseIn } = await claimedDispute();
  await endLeaseIn(-1000);
  await holdDispute(other, { ...target, held: true });
  await expect(holdDispute(judge, { ...target, held: true })).rejects.toThrow(/Someone else/);
  expect((await row()).rulingLeaseUserId).toBe(other.id);
});

it('gives no lease on a run that is not disputed', async () => {
  const { judge, target, row } = await smallCampaign();
  await expect(holdDispute(judge, { ...target, held: true })).rejects.toThrow(/not awaiting/);
  expect((await row()).rulingLeaseUserId).toBeNull();
});
