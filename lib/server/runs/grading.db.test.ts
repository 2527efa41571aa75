import { describe, expect, it } from 'vitest';
import type { Policy } from '@/lib/core/protocol/policy';
import { gradedRun, GRADING, store } from '@/test/support/graded-runs';
import { decisive, seedMember, seedReview } from '@/test/support/seed';
import { seedTeam } from '@/test/support/team';
import { drawBatch, setCalibration } from '../campaigns';
import type { UserActor } from '../platform/context';
import { db } from '../platform/db';
import { listAudit } from '../projects';
import { claimRun, getAssignment, submitReview } from '../reviews';
import { claimDispute } from '../rulings';
import * as runs from '.';

async function setUp(policy: Partial<Policy> = {}) {
  const team = await seedTeam(policy);
  const { project, row } = team;
  return {
    ...team,
    /** Claims and answers a run, and gives every reply about it. */
    async review(actor: UserActor) {
      const { assignment } = await claimRun(actor, { project });
      const { view } = assignment!;
      const on = { project, run: view.run.id };
      const replies = [assignment, await submitReview(actor, { ...on, answer: decisive(2) })];
      for (const read of [getAssignment, runs.getRunView, runs.getRunContext, runs.listSteps]) {
        replies.push((await read(actor, on)) as never);
      }
      return { view, sent: JSON.stringify(replies) };
    },
    async addCheck() {
      const run = gradedRun('check');
      const { key } = (await store(row, run)).runs[0]!;
      for (const by of ['One', 'Two']) await seedReview(row, { id: key }, by, decisive(2));
      await setCalibration(team.lead, { project, purpose: 'check', runs: [run.id] });
      return key;
    },
    drawWithControls: () =>
      drawBatch(team.lead, { project, name: 'Pilot', size: 1, seed: 1, controlShare: 1 }),
  };
}

const control = () => gradedRun('control', { outcome: 'succeeded', grading: undefined });

describe('grading', () => {
  it('is shown to a reviewer and an adjudicator of a new project', async () => {
    const { row, project, annotator, review } = await setUp();
    const run = gradedRun('a');
    const { key } = (await store(row, run)).runs[0]!;
    const { view } = await review(annotator);
    expect(view.grading!.items).toMatchObject([
      { steps: [2], fields: [{ path: 'bags', expected: '0', actual: '1' }] },
    ]);
    const context = await runs.getRunContext(annotator, { project, run: run.id });
    expect(JSON.stringify(context.grading)).toBe(JSON.stringify(GRADING));

    await seedReview(row, { id: key }, 'Other', decisive(4));
    const dispute = await claimDispute(await seedMember(row, 'adjudicator'), { project });
    expect(JSON.stringify(dispute)).toContain('Booking graded');
  });

  it.each(['showOutcome', 'showReference'])('is in no reply without %s', async (setting) => {
    const { row, project, lead, annotator, review } = await setUp({ [setting]: false });
    const run = gradedRun('a');
    const { key } = (await store(row, run)).runs[0]!;
    expect((await review(annotator)).sent).not.toMatch(/grad(ed|ing)/);

    await seedReview(row, { id: key }, 'Other', decisive(4));
    const dispute = await claimDispute(await seedMember(row, 'adjudicator'), { project });
    expect(JSON.stringify(dispute)).toContain(run.id);
    const view = await runs.getRunView(lead, { project, run: run.id });
    const table = await runs.listRuns(lead, { project });
    expect(JSON.stringify([dispute, view, table])).not.toContain('graded');
    expect(view.gradingNeeds).toEqual([setting]);
    expect((await runs.listRuns(lead, { project, q: 'graded' })).items).toEqual([]);
  });

  it('tells a control from the rest of its batch neither by presence nor by absence', async () => {
    const { row, project, annotator, blindLead, review, drawWithControls } = await setUp();
    const run = gradedRun('a');
    await store(row, { ...run, grading: undefined }, control());
    await drawWithControls();
    await store(row, run);
    await db().auditEntry.create({
      data: {
        ...{ projectId: row.id, userId: blindLead.id, action: 'run.fill' },
        runId: (await db().run.findFirstOrThrow({ where: { projectId: row.id } })).id,
        detail: { fields: ['grading'] },
      },
    });

    const reviews = [await review(annotator), await review(annotator)];
    expect(reviews.map(({ view }) => view.run.sourceId).sort()).toEqual(['a', 'control']);
    for (const { sent } of reviews) expect(sent).not.toMatch(/grad(ed|ing)/);
    const log = JSON.stringify(await listAudit(blindLead, { project, action: 'run.fill' }));
    expect(log).toContain('run.fill');
    expect(log).not.toContain('grading');
  });

  it('is hidden on a check that comes among runs that hide theirs', async () => {
    const { row, annotator, review, addCheck, drawWithControls } = await setUp({ checkShare: 1 });
    await addCheck();
    await store(row, gradedRun('a'), control());
    await drawWithControls();
    const { view, sent } = await review(annotator);
    expect(view.run).toMatchObject({ sourceId: 'check', outcome: null });
    expect(sent).not.toMatch(/grad(ed|ing)/);
  });

  it("is shown on a check that follows a run that showed it, whatever the check's batch", async () => {
    const { row, annotator, review, addCheck } = await setUp({ checkShare: 1 });
    await store(row, gradedRun('a'));
    const before = await review(annotator);
    const id = await addCheck();
    const data = { projectId: row.id, name: 'Finished', recipe: {}, hideOutcome: true };
    const batch = await db().batch.create({ data });
    await db().run.update({ where: { id }, data: { batchId: batch.id } });
    const { view } = await review(annotator);
    expect(view.run).toMatchObject({ sourceId: 'check', outcome: 'failed' });
    expect(view.grading).toEqual(before.view.grading);
  });
});
