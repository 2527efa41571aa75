import { describe, expect, test } from 'vitest';
import { explainCoverage } from '@/lib/core/agreement/explain';
import { describeRecipe } from '@/lib/core/batches/describe-recipe';
import { importFiles } from '@/test/support/imports';
import { KNOWN_FIELDS } from '@/test/support/known-fields';
import { hasRealData, realData } from '@/test/support/real-data';
import { attempt, isRead } from '@/test/support/sample-input';
import { decisive, seedMember, seedReview, seedRun } from '@/test/support/seed';
import { seedReviewedRun, seedRuling, seedTeam, storedRun } from '@/test/support/team';
import { removeMember, setMemberRoles } from '../accounts';
import { getAgreement, getDashboard } from '../agreement';
import { drawBatch, previewBatch } from '../campaigns';
import { getRunLabels, openRunLabels } from '../labels';
import { OPERATOR } from '../platform/context';
import { db, json } from '../platform/db';
import { countContents } from '../releases/contents';
import { claimRun, getQueue, submitReview } from '../reviews';
import { ALL_OPERATIONS } from '../serve/all-operations';
import {
  getGuideline,
  getProject,
  previewPolicy,
  publishGuideline,
  showHeldLabels,
  updatePolicy,
} from '.';

async function campaign(runs, policy = {}) {
  const team = await seedTeam(policy);
  const scope = { project: team.project };
  const seeded = [];
  for (const steps of runs) seeded.push(await seedReviewedRun(team.row, steps));
  return {
    ...team,
    scope,
    runs: seeded,
    change: (policy, more = {}) => updatePolicy(team.lead, { ...scope, policy, ...more }),
    available: async (actor) => (await getQueue(actor, scope)).available,
  };
}

describe('a preview', () => {
  test.each([
    [{ reviewers: 3 }, { reopened: 3, finalLabelsLost: 1, recounted: 2, kept: 1, closed: 0 }],
    [{ reviewers: 1 }, { closed: 1, recounted: 1, reopened: 0, kept: 1 }],
    [{ tolerance: 1 }, { newlyAgreed: 1, newlyDisputed: 0, kept: 0 }],
    [{ spotCheck: 1 }, { newlyDisputed: 1 }],
    [{ showOutcome: false }, { closed: 0, reopened: 0, kept: 0 }],
  ])('of %o changes nothing, and saving reports the same', async (policy, expected) => {
    const { row, lead, scope, runs, change } = await campaign([
      [2, 2],
      [2, 3],
      [2, 7],
      [4],
      [],
      [1, 5],
    ]);
    await seedRuling(row, runs[5], decisive(1));
    const stored = () => Promise.all([getProject(lead, scope), ...runs.map(storedRun)]);
    const before = await stored();

    const { effect } = await previewPolicy(lead, { ...scope, policy });
    expect(effect).toMatchObject(expected);
    expect(await stored()).toEqual(before);
    expect(await change(policy)).toMatchObject({ ...policy, effect });
  });

  test('tells nobody whether the reviews of an open run agree, nor a reviewer how many are in', async () => {
    const effects = async (steps, who) => {
      const team = await campaign([steps], { reviewers: 3 });
      return (await previewPolicy(team[who], { ...team.scope, policy: { reviewers: 2 } })).effect;
    };
    expect(await effects([2, 2], 'lead')).toEqual(await effects([2, 7], 'lead'));
    expect(await effects([2, 2], 'blindLead')).toEqual(await effects([], 'blindLead'));
  });
});

describe('asking for more reviewers', () => {
  test('keeps the finished pairs, and says what is left out', async () => {
    const { lead, scope, change } = await campaign([[2, 2], [2, 7], [4]]);
    const before = await getAgreement(lead, scope);
    await change({ reviewers: 3 });
    const after = await getAgreement(lead, scope);
    expect(after.step).toEqual(before.step);
    expect(after).toMatchObject({ pairs: 2, awaitingReview: 3, reopenedWithPairs: 2 });
    expect(explainCoverage(after)).toContain('leaves out 1 run: 1 awaiting a review');
  });

  test('keeps the pairs of a lead who reviewed, and counts no new review before the run closes', async () => {
    const { row, blindLead, annotator, scope, runs, change } = await campaign([[2]]);
    await seedReview(row, runs[0], blindLead, decisive(2));
    await change({ reviewers: 4 });
    const review = async (actor) => {
      await claimRun(actor, scope);
      await submitReview(actor, { ...scope, run: runs[0].digest, answer: decisive(6) });
      return (await getAgreement(blindLead, scope)).pairs;
    };
    expect(await review(annotator)).toBe(1);
    expect(await review(await seedMember(row, 'annotator'))).toBe(6);
  });
});

describe('asking for fewer reviewers', () => {
  test('and putting the count back costs only the run that was opened', async () => {
    const { lead, blindLead, scope, runs, change, available } = await campaign([[2], [3], [4]]);
    expect(await change({ reviewers: 1 })).toMatchObject({ heldBack: 3 });
    const target = { ...scope, run: runs[0].digest };
    await expect(openRunLabels(blindLead, target)).rejects.toMatchObject({ code: 'would_unblind' });
    await openRunLabels(blindLead, { ...target, unblind: true });

    expect(await change({ reviewers: 2 })).toMatchObject({ heldBack: 0, effect: { reopened: 3 } });
    expect(await available(blindLead)).toBe(2);
    await setMemberRoles(lead, { ...scope, user: lead.id, roles: ['lead', 'annotator'] });
    expect(await available(lead)).toBe(3);
  });

  test('lets no read and no release tell what the labels held back say', async () => {
    const { row, lead, blindLead, scope, runs, change } = await campaign([[2, 2]], {
      reviewers: 3,
    });
    await change({ reviewers: 2 });
    const known = { ...KNOWN_FIELDS, ...scope, run: runs[0].digest };
    const reads = ALL_OPERATIONS.filter(isRead).filter(
      ({ contract }) => contract.permission !== 'public' && !contract.id.startsWith('audit.'),
    );
    async function everything() {
      const replies = {
        contents: await countContents(db(), row.id),
        operator: await getAgreement(OPERATOR, scope),
      };
      for (const actor of [lead, blindLead]) {
        for (const read of reads) {
          const { text } = await attempt(read, actor, known);
          replies[`${actor.id} ${read.contract.id}`] = text.replace(
            /\d{4}-\d\d-\d\dT[\d:.]+Z/g,
            '',
          );
        }
      }
      return replies;
    }
    const agreeing = await everything();
    await db().review.updateMany({
      where: { runId: runs[0].id, source: 'Data set 1' },
      data: { steps: [7], answer: json(decisive(7)) },
    });
    await change({ tolerance: 1 });
    await change({ tolerance: 0 });
    expect((await storedRun(runs[0])).state).toBe('disputed');
    expect(await everything()).toEqual(agreeing);
  });

  test('counts a review that was under way, and leaves reviews open to revision', async () => {
    const { blindLead, scope, runs, change } = await campaign([[2]], { reviewers: 3 });
    await claimRun(blindLead, scope);
    await change({ reviewers: 1 });
    const submit = (step) =>
      submitReview(blindLead, { ...scope, run: runs[0].digest, answer: decisive(step) });
    expect(await submit(5)).toMatchObject({ counted: true });
    await change({ reviewers: 3 });
    expect(await submit(6)).toMatchObject({ version: 2 });
  });

  test.each(['on request', 'with the change', 'when no lead annotates'])(
    'shows the labels %s, and a lead is then never given the runs',
    async (when) => {
      const { lead, blindLead, annotator, scope, runs, change, available } = await campaign([[2]]);
      if (when === 'when no lead annotates')
        await removeMember(lead, { ...scope, user: blindLead.id });
      await change({ reviewers: 1 }, when === 'with the change' ? { holdLabels: false } : {});
      if (when === 'on request') expect(await showHeldLabels(lead, scope)).toEqual({ shown: 1 });

      expect((await getRunLabels(lead, { ...scope, run: runs[0].digest })).labels.state).toBe(
        'single',
      );
      expect((await storedRun(runs[0])).reviews[0].lockedAt).not.toBeNull();
      await change({ reviewers: 2 });
      await setMemberRoles(lead, { ...scope, user: lead.id, roles: ['lead', 'annotator'] });
      expect([await available(lead), await available(annotator)]).toEqual([0, 1]);
    },
  );
});

test("the dashboard's advice counts an imported label as a review", async () => {
  const { row, lead, blindLead, annotator, scope } = await campaign([[2], [3]]);
  await removeMember(lead, { ...scope, user: annotator.id });
  const kinds = async () =>
    (await getDashboard(blindLead, scope)).obstacles.map(({ kind }) => kind);
  expect(await kinds()).not.toContain('too_few_annotators');
  await seedRun(row);
  expect(await kinds()).toContain('too_few_annotators');
});

test('a batch of reviewed runs records the reviewers that it really has', async () => {
  const { lead, scope } = await campaign([
    [2, 2],
    [2, 2],
    [2, 7],
    [2, 7],
  ]);
  const design = { ...scope, size: 4, seed: 1, overlap: 0.5 };
  const preview = await previewBatch(lead, design);
  const { recipe } = await drawBatch(lead, { ...design, name: 'Half' });
  expect(recipe.got).toEqual([{ reviewers: 2, runs: 4 }]);
  expect(preview).toMatchObject({ recipe, reviews: 8 });
  expect(describeRecipe(recipe)).toContain('4 runs with 2 reviewers');
  expect(describeRecipe(recipe)).not.toContain('50');
});

test('a new class never gets the id of a removed one', async () => {
  const { lead, scope } = await campaign([]);
  const ids = [];
  for (const [at, name] of ['Loop', 'Loop', 'Other', 'loop'].entries()) {
    const taxonomy = { id: 'own', name: 'Ours', classes: [{ name, description: '' }] };
    await publishGuideline(lead, {
      ...scope,
      baseVersion: at + 1,
      text: 'Text',
      taxonomy,
      note: 'New',
    });
    ids.push((await getGuideline(lead, scope)).guideline.taxonomy.classes[0].id);
  }
  expect(ids).toEqual(['loop', 'loop-2', 'other', 'loop-3']);
});

test.skipIf(!hasRealData)(
  'Who&When with AgentRx keeps its figures and its queue through any count',
  async () => {
    const { row, lead, blindLead, scope, change, available } = await campaign([]);
    await importFiles(row, [realData('who-and-when', 'Hand-Crafted'), realData('agentrx')]);
    const [before, open] = [await getAgreement(lead, scope), await available(blindLead)];
    expect(before.step.exact).toMatchObject({ value: 16 / 44, n: 44 });
    expect(open).toBeGreaterThan(0);
    for (const reviewers of [3, 2, 1, 2]) {
      await change({ reviewers });
      expect((await getAgreement(lead, scope)).step).toEqual(before.step);
    }
    expect(await available(blindLead)).toBe(open);
  },
  120_000,
);
