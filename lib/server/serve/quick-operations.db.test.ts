import { describe, expect, it, vi } from 'vitest';
import type { Policy } from '@/lib/core/protocol/policy';
import type { Run } from '@/lib/core/trace/run';
import { REFUND_CONSTRAINTS, refundSteps } from '@/test/fixtures/diagnosis';
import { playTasks } from '@/test/support/play-tasks';
import { decisive, plainSteps, seedRun } from '@/test/support/seed';
import { seedTeam } from '@/test/support/team';
import * as stepReading from '../steps/read-steps';
import { db } from '../platform/db';
import { QUICK_SIZE } from '../platform/tasks/define-task';
import * as operations from './operations';

const sent = playTasks();

async function scene(given: Partial<Run> = {}, policy: Partial<Policy> = {}) {
  const team = await seedTeam(policy);
  const run = await seedRun(team.row, given);
  return { ...team, run, on: { project: team.project, run: run.digest } };
}

/** What the review page asks for, from the claim to a submitted quote. */
async function review({ annotator, project, on }: Awaited<ReturnType<typeof scene>>) {
  const { assignment } = await operations.claimRun(annotator, { project });
  await operations.getOutline(annotator, on);
  await operations.getPatterns(annotator, on);
  await operations.listSuccesses(annotator, on);
  await operations.findInRun(annotator, { ...on, query: 'Message' });
  await operations.listSteps(annotator, on);
  const { text } = await operations.getPartPage(annotator, { ...on, step: 1, part: 0 });
  const evidence = [{ quote: text.slice(2, 7), start: 2, end: 7 }];
  const answer = decisive(1, { findings: [{ step: 1, description: 'Here.', evidence }] });
  await operations.saveDraft(annotator, { ...on, draft: answer });
  await operations.submitReview(annotator, { ...on, answer });
  return assignment;
}

describe("a reviewer's requests", () => {
  it('need no task process on an ordinary run, assisted or not', async () => {
    await review(await scene());
    const assisted = await review(await scene({ steps: refundSteps() }, { assistShare: 1 }));
    expect(assisted?.suggestion?.steps).toEqual([2]);
    expect(sent).toEqual([]);
  });

  it('leave the web process where they read a very large step, and only there', async () => {
    const text = `Message ${'x'.repeat(QUICK_SIZE)}`;
    const steps = plainSteps(2);
    steps[0]!.parts = [{ type: 'text', text }];
    const large = await scene({ steps });
    expect((await review(large))?.view.steps[0]?.lengths).toEqual({ 0: text.length });
    await operations.getStep(large.annotator, { ...large.on, step: 2 });
    expect(sent.join(' ')).toBe(
      'assignment.get step.patterns step.find step.list step.page review.submit',
    );
  });

  it('leave it to search a long run, even for a word that one step has', async () => {
    const steps = plainSteps(201);
    steps[7]!.parts = [{ type: 'text', text: 'needle' }];
    const { annotator, on } = await scene({ steps });
    expect((await operations.findInRun(annotator, { ...on, query: 'needle' })).total).toBe(1);
    expect(sent).toEqual(['step.find']);
  });

  it('leave it for a run with a very large task, but not for one that does not exist', async () => {
    const { annotator, on } = await scene({ task: 'x'.repeat(QUICK_SIZE + 1) });
    const missing = operations.getRunContext(annotator, { ...on, run: 'none' });
    await expect(missing).rejects.toMatchObject({ code: 'not_found' });
    expect((await operations.getRunContext(annotator, on)).task).toHaveLength(QUICK_SIZE + 1);
    expect(sent).toEqual(['run.context']);
  });
});

describe('an assisted claim', () => {
  it("works out the suggestion once, as a task, with the run's lock free", async () => {
    const { lead, annotator, project, run } = await scene(
      { steps: refundSteps() },
      { assistShare: 1 },
    );
    await operations.saveConstraints(lead, { project, text: REFUND_CONSTRAINTS });
    sent.length = 0;
    const { mapSteps } = stepReading;
    const reading = vi.spyOn(stepReading, 'mapSteps').mockImplementation(async (...given) => {
      await db().$executeRaw`SELECT 1 FROM "Run" WHERE id = ${run.id} FOR UPDATE NOWAIT`;
      return mapSteps(...given);
    });

    const claimed = await operations.claimRun(annotator, { project });
    expect(claimed.assignment?.suggestion).toMatchObject({ source: 'lifecycle' });
    const again = await operations.getAssignment(annotator, { project });
    expect(again.assignment?.suggestion).toEqual(claimed.assignment?.suggestion);
    expect(reading).toHaveBeenCalledTimes(1);
    expect(sent).toEqual(['assignment.get']);
    reading.mockRestore();
  });
});
