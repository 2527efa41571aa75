import { describe, expect, it } from 'vitest';
import type { Answer } from '@/lib/core/labels/answer';
import type { Role } from '@/lib/core/protocol/permissions';
import { KNOWN_FIELDS } from '@/test/support/known-fields';
import { attempt, isRead } from '@/test/support/sample-input';
import { decisive, seedMember } from '@/test/support/seed';
import { smallCampaign } from '@/test/support/small-campaign';
import { setMemberRoles } from './accounts';
import { getRunLabels, openRunLabels } from './labels';
import type { Actor } from './platform/context';
import { db } from './platform/db';
import { updatePolicy } from './projects';
import { claimRun, submitReview } from './reviews';
import { ALL_OPERATIONS } from './serve/all-operations';

const MARKER = 'zq-planted-marker';
const planted = decisive(4, {
  shouldHave: MARKER,
  reason: MARKER,
  actor: MARKER,
  findings: [{ step: 2, description: MARKER }],
  correction: { step: 4, part: 0, text: MARKER },
});
const OTHER_ANSWERS: Answer[] = [
  decisive(2),
  {
    ...decisive(2, { failureClass: 'grader', confidence: 'low' }),
    verdict: 'compound',
    steps: [7, 9],
  },
  { verdict: 'no_failure', steps: [], findings: [], confidence: 'medium' },
];
const ROLE_SETS: Role[][] = [['annotator'], ['annotator', 'adjudicator', 'lead']];

/** The replies to every read. Of several ways to call one, each is tried. */
async function everyRead(actor: Actor, known: Record<string, unknown>) {
  const replies: Record<string, string> = {};
  for (const operation of ALL_OPERATIONS.filter(isRead)) {
    const { id, input, permission } = operation.contract;
    if (permission === 'public') continue;
    const ways = [
      {},
      ...['run', 'search']
        .filter((name) => name in input.shape)
        .map((name) => ({ [name]: known[name] })),
    ];
    for (const [index, more] of ways.entries()) {
      replies[`${id} ${index}`] = (await attempt(operation, actor, known, more)).text;
    }
  }
  return replies;
}

/** Reads are audited, and a clock is no label. */
function comparable(replies: Record<string, string>) {
  const kept = Object.entries(replies).filter(([name]) => !name.startsWith('audit.'));
  return kept.map(([name, text]) => [name, text.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, 'time')]);
}

describe.each(ROLE_SETS.map((roles) => ({ roles })))('B, who is $roles', ({ roles }) => {
  async function afterA(reviewers = 3) {
    const campaign = await smallCampaign({ reviewers });
    await campaign.review(campaign.a, planted);
    const known = {
      ...KNOWN_FIELDS,
      ...campaign.target,
      search: MARKER.slice(3, 10),
      user: campaign.a.id,
    };
    return { ...campaign, known, b: await seedMember(campaign.project, ...roles) };
  }

  it.each(['before claiming', 'while reviewing', 'after submitting'])(
    'gets the same replies %s whatever A answered',
    async (stage) => {
      const { a, b, scope, target, known } = await afterA();
      if (stage !== 'before claiming') await claimRun(b, scope);
      if (stage === 'after submitting') await submitReview(b, { ...target, answer: decisive(2) });

      const first = await everyRead(b, known);
      expect(Object.keys(first).length).toBeGreaterThan(30);
      expect(JSON.stringify(first)).not.toContain(MARKER);
      for (const answer of OTHER_ANSWERS) {
        await submitReview(a, { ...target, answer });
        expect(comparable(await everyRead(b, known))).toEqual(comparable(first));
      }
    },
  );

  it("finds A's marker in the reply to no write", async () => {
    const { b, known } = await afterA();
    for (const operation of ALL_OPERATIONS.filter((each) => !isRead(each))) {
      expect((await attempt(operation, b, known)).text, operation.contract.id).not.toContain(
        MARKER,
      );
    }
  });
});

describe('opening labels', () => {
  it('warns first, is recorded and ends eligibility', async () => {
    const { project, a, scope, target, review, run } = await smallCampaign();
    const lead = await seedMember(project, 'lead', 'annotator');
    await review(a, planted);
    await expect(openRunLabels(lead, target)).rejects.toMatchObject({ code: 'would_unblind' });
    expect(await db().exposure.count({ where: { userId: lead.id } })).toBe(0);

    expect(JSON.stringify(await openRunLabels(lead, { ...target, unblind: true }))).toContain(
      MARKER,
    );
    expect(
      await db().auditEntry.count({
        where: { action: 'labels.open', userId: lead.id, runId: run.id },
      }),
    ).toBe(1);
    expect((await claimRun(lead, scope)).assignment).toBeNull();
  });

  it('ends the right to revise', async () => {
    const { project, target, review } = await smallCampaign();
    const lead = await seedMember(project, 'lead', 'annotator');
    await review(lead, decisive(2));
    await openRunLabels(lead, { ...target, unblind: true });
    await expect(submitReview(lead, { ...target, answer: decisive(4) })).rejects.toThrow(/final/);
  });

  it('is remembered when a lead becomes an annotator later', async () => {
    const { a, lead, scope, target, review } = await smallCampaign();
    await review(a, planted);
    expect((await getRunLabels(lead, target)).labels).toBeNull();
    await openRunLabels(lead, target);
    await setMemberRoles(lead, { ...scope, user: lead.id, roles: ['lead', 'annotator'] });
    expect((await claimRun(lead, scope)).assignment).toBeNull();
  });

  it('is not needed once all reviews are in, and a lead is then never given the run', async () => {
    const { project, a, b, scope, target, review } = await smallCampaign();
    const lead = await seedMember(project, 'lead', 'annotator');
    await review(a, planted);
    await review(b, decisive(2));
    expect(JSON.stringify(await getRunLabels(lead, target))).toContain(MARKER);

    await updatePolicy(lead, { ...scope, policy: { reviewers: 3 } });
    expect((await claimRun(lead, scope)).assignment).toBeNull();
    expect(
      (await claimRun(await seedMember(project, 'annotator'), scope)).assignment,
    ).not.toBeNull();
  });
});
