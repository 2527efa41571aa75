import { describe, expect, it, vi } from 'vitest';
import type { SentStep } from '@/lib/core/api/live';
import type { Role } from '@/lib/core/protocol/permissions';
import { liveProject, REFUND_STEPS } from '@/test/support/live';
import { decisive, seedMember } from '@/test/support/seed';
import {
  appendLiveSteps,
  closeLiveRun,
  getLiveRun,
  listLiveRuns,
  openLiveRun,
  watchLiveRuns,
} from '..';
import { setMemberRoles } from '../../accounts';
import type { Actor } from '../../platform/context';
import { db } from '../../platform/db';
import { claimRun, submitReview } from '../../reviews';
import { trackers } from './tracker';

const FIRST_THREE = REFUND_STEPS.slice(0, 3);
const CLAIM = REFUND_STEPS.slice(3);
const SURE = { suspectStep: 2, confidence: 0.8 };

async function opened(...roles: Role[]) {
  const made = await liveProject(...roles);
  const target = { ...made.scope, id: 'suite/run 1' };
  await openLiveRun(made.harness, { ...target, task: 'Refund', model: 'm-1' });
  const { id: key } = await db().liveRun.findFirstOrThrow({
    where: { projectId: made.project.id },
  });
  return {
    ...made,
    target,
    key,
    append: (steps: SentStep[], actor: Actor = made.harness) =>
      appendLiveSteps(actor, { ...target, steps }),
    close: (outcome: 'failed' | 'succeeded' | 'unknown' = 'failed') =>
      closeLiveRun(made.harness, { ...target, outcome }),
  };
}

describe('a live run', () => {
  it('warns as its steps arrive, and is frozen into the queue when closed', async () => {
    const { append, close, frozenRuns } = await opened();
    const replies = [];
    for (const step of REFUND_STEPS) replies.push(await append([step]));
    expect(replies.map((reply) => [reply.suspectStep, reply.confidence])).toEqual([
      [null, 0],
      [null, 0],
      [2, 0.2],
      [2, 0.8],
    ]);
    expect(replies[3]!.feedback).toMatch(/^At step 2, /);

    const closed = await close();
    expect(closed).toMatchObject({ ...SURE, state: 'closed' });
    const [run] = await frozenRuns();
    expect(run).toMatchObject({ digest: closed.run, sourceId: 'suite/run 1', model: 'm-1' });
    expect(run).toMatchObject({ outcome: 'failed', state: 'open' });
    const steps = await db().step.findMany({
      where: { runId: run!.id },
      orderBy: { number: 'asc' },
    });
    expect(steps.map(({ role, actor, error }) => `${role} ${actor} ${error}`)).toEqual([
      'user user false',
      'agent assistant false',
      'tool refund true',
      'agent assistant false',
    ]);
  });

  it('gives the same reply to every request that is repeated, even at the same moment', async () => {
    const { harness, target, append, close, frozenRuns } = await opened();
    await append(FIRST_THREE);
    const replies = await Promise.all([append(CLAIM), append(REFUND_STEPS), append(CLAIM)]);
    replies.push(await openLiveRun(harness, { ...target, model: 'm-1', task: 'Refund' }));
    for (const reply of replies) expect(reply).toEqual({ ...replies[0], ...SURE, stepCount: 4 });

    const [closed, again] = await Promise.all([close(), close()]);
    expect([again, await append(CLAIM)]).toEqual([closed, closed]);
    expect(await frozenRuns()).toHaveLength(1);
  });

  it.each<[string, object[], RegExp]>([
    ['a changed step', [{ number: 2, text: 'Other' }], /Step 2 differs/],
    ['a gap', [...CLAIM, { number: 6, text: 'x' }], /Step 6 leaves a gap: step 5/],
    ['two steps with one number', [...CLAIM, { number: 4, text: 'x' }], /Step 4 differs/],
    ['a later parent', [{ number: 4, text: 'x', parent: 4 }], /parent of step 4/],
    ['a misspelt field', [{ number: 4, content: 'x' }], /content/],
    ['an empty step', [{ number: 4 }], /neither "text" nor "parts"/],
    ['a long name', [{ number: 4, text: 'x', actor: 'a'.repeat(501) }], /actor of step 4/],
    ['too many steps', [{ number: 100_001, text: 'x' }], /limit of 100,000 steps/],
  ])('refuses %s by name and stores nothing of the request', async (_, steps, message) => {
    const { append } = await opened();
    await append(FIRST_THREE);
    await expect(append(steps as SentStep[])).rejects.toThrow(message);
    expect((await append(FIRST_THREE)).stepCount).toBe(3);
  });

  it('refuses other facts, another outcome and steps after its close', async () => {
    const { harness, target, append, close } = await opened();
    await expect(openLiveRun(harness, { ...target, task: 'Other' })).rejects.toThrow(/other facts/);
    await append(FIRST_THREE);
    await close();
    await expect(close('succeeded')).rejects.toThrow(/another outcome/);
    await expect(append(CLAIM)).rejects.toThrow(/is closed/);
  });

  it("is out of reach of another project's token", async () => {
    const [{ append }, other] = [await opened(), await liveProject()];
    await expect(append(FIRST_THREE, other.harness)).rejects.toMatchObject({ code: 'not_found' });
  });

  it('makes no run when it is closed with no steps', async () => {
    const { close } = await opened();
    expect(await close()).toMatchObject({ run: null, problem: 'The run has no steps.' });
  });

  it('shows its latest steps and its suspect step', async () => {
    const { lead, target, append } = await opened();
    const more = Array.from({ length: 26 }, (_, at) => ({ number: at + 5, text: `Note\0${at}` }));
    await append([...REFUND_STEPS, ...more]);
    const { steps } = await getLiveRun(lead, target);
    expect(steps.map(({ number }) => number)).toEqual([2, ...more.slice(6).map((s) => s.number)]);
  });
});

describe("a server's tracker", () => {
  it('is given only the new step, or only those that another server took', async () => {
    const { key, append } = await opened();
    await append(REFUND_STEPS.slice(0, 1));
    const behind = trackers.take(key)!;
    await append(FIRST_THREE);
    const push = vi.spyOn(behind.tracker, 'push');
    trackers.put(key, behind);
    expect(await append(CLAIM)).toMatchObject(SURE);
    await append([{ number: 5, role: 'user', text: 'Thanks' }]);
    expect(push.mock.calls.map(([step]) => step.number)).toEqual([2, 3, 4, 5]);
  });

  it('forgets a step that was rolled back, though another server stored one in its place', async () => {
    const { key, lead, append } = await opened('annotator');
    await append(REFUND_STEPS.slice(0, 2));
    await expect(append(FIRST_THREE, lead)).rejects.toMatchObject({ code: 'would_unblind' });
    const rolledBack = trackers.take(key)!;
    expect(rolledBack.pushed).toBe(3);
    await append([{ number: 3, parts: [{ type: 'tool_result', name: 'refund', text: 'Done' }] }]);
    trackers.put(key, rolledBack);
    expect(await append(CLAIM)).toMatchObject({ suspectStep: null });
  });
});

describe('a silent run', () => {
  it('is closed as unknown after the stated time, and takes its outcome later', async () => {
    const { append, close, fallSilent, frozenRuns } = await opened();
    await append(REFUND_STEPS);
    await fallSilent(29);
    expect(await frozenRuns()).toEqual([]);
    await fallSilent(31);
    expect(await frozenRuns()).toMatchObject([{ outcome: 'unknown', stepCount: 4 }]);
    await close();
    expect(await frozenRuns()).toMatchObject([{ outcome: 'failed', exclusionReason: null }]);
  });

  it.each([
    ['excluded', false],
    ['open', true],
  ])('can go on, and its first part is then %s (claimed: %s)', async (state, claimed) => {
    const { project, scope, append, close, fallSilent, frozenRuns } = await opened();
    await append(FIRST_THREE);
    await fallSilent();
    if (claimed) await claimRun(await seedMember(project, 'annotator'), scope);
    expect(await append(CLAIM)).toMatchObject({ ...SURE, state: 'open' });
    await close();
    expect(await frozenRuns()).toMatchObject([
      { stepCount: 3, state },
      { stepCount: 4, state: 'open', outcome: 'failed' },
    ]);
  });
});

describe('a lead who also annotates', () => {
  it('sees no warning without agreeing, and can then review the run', async () => {
    const { lead, scope, target, append, close } = await opened('annotator');
    await append(REFUND_STEPS);
    expect((await listLiveRuns(lead, scope)).items).toMatchObject([{ warning: null }]);
    expect((await getLiveRun(lead, target)).warning).toBeNull();
    const personal = { ...lead, token: { id: 'personal', projectId: null } };
    for (const attempt of [
      () => watchLiveRuns(lead, { ...scope, ids: [target.id] }),
      () => openLiveRun(lead, { ...target, task: 'Refund', model: 'm-1' }),
      () => append(CLAIM, personal),
      () => closeLiveRun(lead, { ...target, outcome: 'failed' }),
    ]) {
      await expect(attempt()).rejects.toMatchObject({ code: 'would_unblind' });
    }
    await close();
    const { items } = await listLiveRuns(lead, { ...scope, state: 'closed' });
    expect(items).toMatchObject([{ warning: null, outcome: null }]);
    expect((await claimRun(lead, scope)).assignment).not.toBeNull();
  });

  it.each(['before', 'after'])('never gets a run watched %s it was frozen', async (when) => {
    const { lead, scope, target, append, close } = await opened('annotator');
    await append(REFUND_STEPS);
    if (when === 'after') await close();
    await watchLiveRuns(lead, { ...scope, ids: [target.id], unblind: true });
    expect((await getLiveRun(lead, target)).warning).toMatchObject(SURE);
    await close();
    expect(await db().exposure.count({ where: { userId: lead.id } })).toBe(1);
    expect((await claimRun(lead, scope)).assignment).toBeNull();
  });

  it('never gets a run that they sent themselves', async () => {
    const { lead, scope, target, close } = await opened('annotator');
    await appendLiveSteps(lead, { ...target, steps: REFUND_STEPS, unblind: true });
    await close();
    expect((await claimRun(lead, scope)).assignment).toBeNull();
  });

  it('cannot revise a review of a run with the same steps as one they watched', async () => {
    const { lead, harness, scope, append, close } = await opened('annotator');
    await append(REFUND_STEPS);
    const review = { ...scope, run: (await close()).run!, answer: decisive(2) };
    await claimRun(lead, scope);
    await submitReview(lead, review);
    const twin = { ...scope, id: 'twin' };
    await openLiveRun(lead, { ...twin, unblind: true });
    await appendLiveSteps(lead, { ...twin, steps: REFUND_STEPS });
    await closeLiveRun(harness, { ...twin, outcome: 'failed' });
    await expect(submitReview(lead, { ...review, answer: decisive(4) })).rejects.toThrow(/final/);
  });

  it('never gets a run that they watched before they were an annotator', async () => {
    const { lead, scope, append, close } = await opened();
    await append(REFUND_STEPS);
    expect((await listLiveRuns(lead, scope)).items).toMatchObject([{ warning: SURE }]);
    await setMemberRoles(lead, { ...scope, user: lead.id, roles: ['lead', 'annotator'] });
    await close();
    expect((await claimRun(lead, scope)).assignment).toBeNull();
  });
});
