import { randomUUID } from 'node:crypto';
import * as contracts from '@/lib/core/api/live';
import { Refusal } from '@/lib/core/errors';
import { sameData } from '@/lib/core/same-data';
import type { Step } from '@/lib/core/trace/step';
import { ABSTAIN } from '@/lib/eval/method';
import { LIMITS, tooLarge } from '@/lib/formats/limits';
import type { Db } from '../platform/db';
import { operation } from '../platform/operation';
import { lockLiveRun, readLiveSteps, updateLiveRun, type LiveRow } from './live-run';
import { toWarning } from './live-view';
import { loadTracker } from './load-tracker';
import { toStep } from './sent-step';
import { trackers } from './tracker-cache';
import { replyTo } from './watchers';

/** The steps that are not stored yet. Refuses a gap, and a step that differs from the one before. */
async function newSteps(db: Db, live: LiveRow, sent: Step[]): Promise<Step[]> {
  const repeated = sent.map(({ number }) => number).filter((number) => number <= live.stepCount);
  const stored = repeated.length ? await readLiveSteps(db, live, { number: { in: repeated } }) : [];
  const known = new Map(stored.map((step) => [step.number, step]));
  const fresh: Step[] = [];
  for (const step of sent.toSorted((a, b) => a.number - b.number)) {
    const { number } = step;
    const nextStep = live.stepCount + fresh.length + 1;
    if (number === nextStep) {
      fresh.push(step);
      known.set(number, step);
    } else if (!sameData(known.get(number), step)) {
      const message =
        number > nextStep
          ? `Step ${number} leaves a gap: step ${nextStep} has not been sent.`
          : `Step ${number} differs from the step ${number} that was sent before.`;
      throw new Refusal('conflict', message, { step: number, nextStep: live.stepCount + 1 });
    }
  }
  return fresh;
}

async function append(db: Db, live: LiveRow, steps: Step[]): Promise<LiveRow> {
  if (live.closedBy === 'harness') {
    throw new Refusal('conflict', `The run "${live.sourceId}" is closed, and takes no more steps.`);
  }
  const stamp = randomUUID();
  const data = steps.map((step) => {
    return { liveRunId: live.id, number: step.number, body: JSON.stringify(step), stamp };
  });
  const bytes = data.reduce((sum, { body }) => sum + Buffer.byteLength(body), live.bytes);
  if (bytes > LIMITS.recordBytes) throw tooLarge('The run', LIMITS.recordBytes);

  const tracker = await loadTracker(db, live);
  const warning = toWarning(steps.map((step) => tracker.push(step)).at(-1) ?? ABSTAIN);
  const stepCount = live.stepCount + steps.length;
  await db.liveStep.createMany({ data });
  trackers.put(live.id, { tracker, pushed: stepCount, stamp, bytes });
  // A run that was closed for its silence was only slow, so it opens again.
  const reopened = { closedBy: null, problem: null, heardAt: new Date() };
  return updateLiveRun(db, live, { stepCount, bytes, warning, ...reopened });
}

export const appendLiveSteps = operation(contracts.appendLiveSteps, async (ctx, input) => {
  const sent = input.steps.map(toStep);
  const live = await lockLiveRun(ctx, input.id);
  if (live.spanCount) {
    throw new Refusal('conflict', `The run "${input.id}" is made of spans, and takes no steps.`);
  }
  const steps = await newSteps(ctx.db, live, sent);
  const after = steps.length ? await append(ctx.db, live, steps) : live;
  await ctx.audit({ detail: { liveRun: live.id, steps: steps.length } });
  return replyTo(ctx, after, input.unblind);
});
