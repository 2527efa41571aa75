import { randomUUID } from 'node:crypto';
import type { SentStep } from '@/lib/core/api/live';
import * as contracts from '@/lib/core/api/live';
import { Refusal } from '@/lib/core/errors';
import { sameData } from '@/lib/core/json';
import type { Part, Step } from '@/lib/core/trace/step';
import { stepTools } from '@/lib/core/trace/text';
import { ABSTAIN } from '@/lib/eval/method';
import { finishFacts, finishStep } from '@/lib/formats/pipeline/finish-run';
import { checkedStepSize, checkFactsSize, checkStepsSize } from '@/lib/formats/run-size';
import { asText } from '@/lib/formats/shared/values';
import { json, type Db } from '../../platform/db';
import { operation } from '../../platform/operation';
import { catchUp } from './catch-up';
import { freeze } from './freeze';
import {
  ensureLiveRun,
  leaveIfLarge,
  liveRunOrNull,
  lockLiveRun,
  readLiveSteps,
  updateLiveRun,
  type LiveRow,
} from './live-run';
import { loadTracker, trackers } from './tracker';
import { factsOf, toWarning } from './live-view';
import { replyTo } from './watchers';

/** Fills in what a harness may leave out, and applies the limits of an import. */
function toStep({ text, parts: given, ...sent }: SentStep): Step {
  if (text === undefined && !given) {
    throw new Refusal('invalid', `Step ${sent.number} has neither "text" nor "parts".`);
  }
  const parts = (given ?? []).map((part): Part =>
    part.type === 'tool_call' ? { ...part, arguments: asText(part.arguments ?? {}) } : part,
  );
  if (text !== undefined) parts.unshift({ type: 'text', text });
  const role = sent.role ?? (parts[0]?.type === 'tool_result' ? 'tool' : 'agent');
  const usual = { agent: 'assistant', tool: stepTools({ parts })[0], user: role, system: role };
  const actor = sent.actor ?? usual[role] ?? role;
  return finishStep({ ...sent, role, actor, parts }, sent.number);
}

export const openLiveRun = operation(contracts.openLiveRun, async (ctx, input) => {
  const opening = finishFacts(contracts.liveOpeningSchema.parse(input));
  checkFactsSize(input.id, opening);
  await leaveIfLarge(ctx, input.id);
  // This is how a harness that sends spans reads the warning.
  const known = await liveRunOrNull(ctx, input.id);
  if (known) await catchUp(ctx.db, known);
  let live = await ensureLiveRun(ctx, input.id);
  if (live.opening === null) {
    live = await updateLiveRun(ctx.db, live, { opening: json(opening) });
    // A trace needs no opening, so it may be frozen by the time its facts arrive.
    if (live.closedBy) live = await freeze(ctx.db, ctx.project, live, live.closedBy);
  } else if (!sameData(live.opening, opening)) {
    throw new Refusal(
      'conflict',
      `The run "${input.id}" was opened with other facts. Give each run its own id.`,
    );
  }
  await ctx.audit({ detail: { liveRun: live.id } });
  return replyTo(ctx, live, input.unblind);
});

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
  const bytes = steps.reduce((sum, step) => sum + checkedStepSize(live.sourceId, step), live.bytes);
  checkStepsSize(live.sourceId, bytes);

  const tracker = await loadTracker(db, live);
  const warning = toWarning(steps.map((step) => tracker.push(step)).at(-1) ?? ABSTAIN);
  const stepCount = live.stepCount + steps.length;
  await db.liveStep.createMany({ data });
  trackers.put(live.id, { tracker, pushed: stepCount, stamp, bytes });
  // A run that was closed for sending nothing turns out to be still going, so it is opened again.
  const reopened = { closedBy: null, problem: null, heardAt: new Date() };
  return updateLiveRun(db, live, { stepCount, bytes, warning, ...reopened });
}

export const appendLiveSteps = operation(
  contracts.appendLiveSteps,
  async (ctx, input) => {
    const sent = input.steps.map(toStep);
    const live = await lockLiveRun(ctx, input.id);
    if (live.spanCount) {
      throw new Refusal('conflict', `The run "${input.id}" is made of spans, and takes no steps.`);
    }
    const steps = await newSteps(ctx.db, live, sent);
    const after = steps.length ? await append(ctx.db, live, steps) : live;
    await ctx.audit({ detail: { liveRun: live.id, steps: steps.length } });
    return replyTo(ctx, after, input.unblind);
  },
  // The process keeps the run's tracker in memory.
  { seriesBy: ['project', 'id'] },
);

export const closeLiveRun = operation(contracts.closeLiveRun, async (ctx, input) => {
  let live = await lockLiveRun(ctx, input.id);
  const earlier = contracts.liveEndingSchema.safeParse(live.ending).data;
  const ending = { ...earlier, ...contracts.liveEndingSchema.parse(input) };
  checkFactsSize(input.id, { ...factsOf(live), ...ending });

  const stray = ending.grading?.flatMap(({ steps }) => steps).find((step) => step > live.stepCount);
  if (stray && !live.spanCount) {
    throw new Refusal('invalid', `The grading names step ${stray}, which has not been sent.`);
  }

  // A later close may add to an earlier one, as when a grader gives its verdict afterwards.
  const stated = new Map<string, unknown>(Object.entries(earlier ?? {}));
  if (factsOf(live).outcome === 'unknown') stated.delete('outcome');
  for (const [field, value] of Object.entries(ending)) {
    if (!stated.has(field) || sameData(stated.get(field), value)) continue;
    throw new Refusal('conflict', `The run "${input.id}" was closed with another ${field}.`);
  }

  if (live.closedBy !== 'harness' || !sameData(earlier, ending)) {
    live = await updateLiveRun(ctx.db, live, { ending: json(ending) });
    live = await freeze(ctx.db, ctx.project, live, 'harness');
  }
  await ctx.audit({ runId: live.runId ?? undefined, detail: { liveRun: live.id } });
  return replyTo(ctx, live, input.unblind);
});
