import { afterEach, describe, expect, it, vi } from 'vitest';
import type { Policy } from '@/lib/core/protocol/policy';
import { REFUND_CONSTRAINTS, refundSteps } from '@/test/fixtures/diagnosis';
import { mockModel } from '@/test/support/mock-model';
import { decisive, seedMember, seedProject, seedReview, seedRun } from '@/test/support/seed';
import { db } from '../platform/db';
import { runJobNow } from '../serve/jobs';
import * as operations from '../serve/operations';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

async function team(policy: Partial<Policy> = {}) {
  const row = await seedProject(policy);
  const run = await seedRun(row, { steps: refundSteps() });
  const [lead, annotator] = [await seedMember(row, 'lead'), await seedMember(row, 'annotator')];
  const project = row.slug;
  return { row, run, lead, annotator, project, at: { project, run: run.digest } };
}

describe("a project's constraints", () => {
  it('are used for evidence once saved, in that project alone', async () => {
    const [ours, theirs] = [await team(), await team()];
    await operations.saveConstraints(ours.lead, {
      project: ours.project,
      text: REFUND_CONSTRAINTS,
    });
    const broken = async ({ lead, at }: typeof ours) =>
      (await operations.openDiagnosis(lead, at)).log.map(({ constraint }) => constraint);
    expect(await broken(ours)).toEqual(['look-first', 'success-after-error']);
    expect(await broken(theirs)).toEqual(['success-after-error']);
  });

  it('stay as they were after an invalid or a stale save', async () => {
    const { lead, project } = await team();
    const save = (text: string, basedOn: number) =>
      operations.saveConstraints(lead, { project, text, basedOn });
    await save(REFUND_CONSTRAINTS, 0);
    await expect(save(REFUND_CONSTRAINTS.replace('when', 'whenever'), 1)).rejects.toThrow(
      'line 5, column 5: The field constraints[0] cannot have the field "whenever"',
    );
    await expect(save('disable: [loop]', 0)).rejects.toMatchObject({ code: 'conflict' });
    expect(await operations.getConstraints(lead, { project })).toMatchObject({
      text: REFUND_CONSTRAINTS,
      revision: 1,
    });
  });

  it('can be tried on a run, found by its task, without being saved', async () => {
    const { lead, project, run } = await team();
    const [found] = await operations.listTrialRuns(lead, {
      project,
      search: run.task.toUpperCase(),
    });
    const trial = await operations.tryConstraints(lead, {
      project,
      run: found?.id ?? '',
      text: REFUND_CONSTRAINTS,
    });
    expect(trial.log[0]).toMatchObject({ step: 2, constraint: 'look-first' });
    expect((await operations.getConstraints(lead, { project })).revision).toBe(0);
  });

  it("gain a model's valid proposals as a draft, with the others named", async () => {
    const { lead, project, at } = await team();
    const ask = () =>
      operations.startProposal(lead, {
        ...at,
        text: `# Ours.\n${REFUND_CONSTRAINTS}`,
        policy: 'Refund once.',
      });
    await expect(ask()).rejects.toThrow('No model is set up');

    const once = { id: 'once', description: 'Refund once.', when: { call: 'refund' } };
    const constraints = [
      { ...once, require: { count: { tool: 'refund', atMost: 1 } } },
      { ...once, id: 'scripted', require: { python: 'print(1)' } },
    ];
    const mock = await mockModel(() => ({ json: { constraints } }));
    vi.stubEnv('FAULTLINE_MODEL_URL', mock.url);
    vi.stubEnv('FAULTLINE_MODEL_NAME', 'mock');
    const { job } = await ask();
    await runJobNow(job);
    const { text, added, dropped } = await operations.getProposal(lead, { project, job });

    expect(mock.requests[0]?.user).toMatch(/Refund once.*gateway/s);
    expect(added).toBe(1);
    expect(dropped).toEqual([
      { id: 'scripted', cause: expect.stringContaining('"python" is not a check') },
    ]);
    expect(text).toMatch(/# Ours.*look-first.*# Proposed by a model.*id: once/s);
    expect(await operations.validateConstraints(lead, { project, text })).toEqual({
      constraints: 2,
      problems: [],
    });
    expect((await operations.getConstraints(lead, { project })).text).toBe('');
  });
});

describe('evidence', () => {
  it('is closed to annotators', async () => {
    const { annotator, at } = await team();
    await expect(
      operations.openDiagnosis(annotator, { ...at, unblind: true }),
    ).rejects.toMatchObject({ code: 'forbidden' });
  });

  it('warns a lead who could still review the run, and then ends their eligibility', async () => {
    const { row, project, at } = await team();
    const both = await seedMember(row, 'lead', 'annotator');
    const warned = { code: 'would_unblind' };
    await expect(operations.openDiagnosis(both, at)).rejects.toMatchObject(warned);
    await expect(operations.tryConstraints(both, { ...at, text: '' })).rejects.toMatchObject(
      warned,
    );
    const { lifecycle } = await operations.openDiagnosis(both, { ...at, unblind: true });
    expect(lifecycle).toMatchObject({ origin: 'model', steps: [2] });
    expect((await operations.claimRun(both, { project })).assignment).toBeNull();
  });

  it('leaves an adjudicator free to rule', async () => {
    const { row, run, project, at } = await team();
    await seedReview(row, run, 'First', decisive(2));
    await seedReview(row, run, 'Second', decisive(4));
    const adjudicator = await seedMember(row, 'adjudicator', 'annotator');
    await operations.openDiagnosis(adjudicator, at);
    expect((await operations.claimDispute(adjudicator, { project })).dispute).not.toBeNull();
  });
});

describe('assisted review', () => {
  it('is off by default', async () => {
    const { annotator, project } = await team();
    expect((await operations.claimRun(annotator, { project })).assignment?.suggestion).toBeNull();
  });

  it('shows the label on its share, marks that review, and keeps it out of blind agreement', async () => {
    const { row, run, lead, annotator, project, at } = await team({ assistShare: 0.5 });
    const review = async (actor: typeof annotator, draw: number) => {
      const random = vi.spyOn(Math, 'random').mockReturnValue(draw);
      const { assignment } = await operations.claimRun(actor, { project });
      random.mockRestore();
      await operations.submitReview(actor, {
        ...at,
        answer: decisive(2),
        guidelineVersion: 1,
        activeMs: 1000,
      });
      return assignment?.suggestion;
    };
    expect(await review(annotator, 0.49)).toMatchObject({
      origin: 'model',
      source: 'lifecycle',
      steps: [2],
      findings: [{ step: 2, impactAt: 4 }, { step: 4 }],
    });
    expect(await review(await seedMember(row, 'annotator'), 0.5)).toBeNull();

    const reviews = await db().review.findMany({
      where: { runId: run.id },
      orderBy: { id: 'asc' },
    });
    expect(reviews.map(({ assisted }) => assisted)).toEqual([true, false]);
    expect((await operations.getAgreement(lead, { project })).pairs).toBe(0);
    expect((await operations.getDashboard(lead, { project })).arms).toMatchObject({
      assisted: { reviews: 1, suggestedStep: { value: 1 } },
    });
  });

  it('keeps an assignment in its arm when it is skipped and taken up again', async () => {
    for (const share of [0, 1]) {
      const { lead, annotator, project, at } = await team({
        assistShare: share,
        assistMethod: 'constraints',
      });
      await operations.claimRun(annotator, { project });
      await operations.skipRun(annotator, at);
      await operations.updatePolicy(lead, { project, policy: { assistShare: 1 - share } });
      const { assignment } = await operations.claimRun(annotator, at);
      expect(assignment?.suggestion?.source).toBe(share ? 'constraints' : undefined);
    }
  });

  it('gives no suggestion on a calibration run', async () => {
    const { run, annotator, project } = await team({ assistShare: 1 });
    await db().run.update({
      where: { id: run.id },
      data: {
        purpose: 'training',
        trustedLabel: { verdict: 'decisive', steps: [2], findings: [] },
      },
    });
    expect((await operations.claimRun(annotator, { project })).assignment).toMatchObject({
      suggestion: null,
    });
  });
});
