import type { ConstraintSet } from '@/lib/core/constraints/language';
import type { Subgoal } from '@/lib/core/labels/answer';
import type { Finding } from '@/lib/core/labels/finding';
import { AGENTRX_TAXONOMY } from '@/lib/core/labels/taxonomy-presets';
import type { Step } from '@/lib/core/trace/step';
import { ABSTAIN, type Attribution, type RunStart } from '../../method';
import { createChecker } from '../checker';
import type { Call, ReadStep } from '../events';
import { identifiersOf } from '../identifiers';
import type { Place } from '../quote';
import {
  fromBreach,
  fromFailure,
  fromWording,
  emptyResults,
  successKeys,
  type Detected,
} from './detect';
import { Threads, type Thread } from './threads';

export type Tracker = {
  /** Takes the next step, and answers with the suspect step, a confidence and feedback. */
  push(step: Step, alsoDetected?: Detected[]): Attribution;
  /** The present answer with every finding and its arcs. Its cost grows with their number. */
  report(): Attribution & { findings: Finding[]; subgoals: Subgoal[] };
};

function isHighImpact({ finding }: Detected): boolean {
  return finding.impact === 'high';
}

/**
 * Higher for stronger evidence. The numbers are chosen by hand, and are not fitted probabilities.
 */
function confidenceIn(thread: Thread, subgoal: number): number {
  const isHigh = isHighImpact(thread.root);
  if (thread.impactAt !== undefined) return isHigh ? 0.9 : 0.8;
  const outlived = subgoal > thread.subgoal ? 1 : 0;
  return (2 + Number(isHigh) + outlived + Math.min(thread.spreadTo.length, 3)) / 10;
}

function findingsOf(thread: Thread, suspect?: Thread): Finding[] {
  const { root, later, spreadTo, impactAt, recoveredAt } = thread;
  const severity = thread === suspect || impactAt !== undefined ? 'critical' : 'minor';
  const arcs = { ...(spreadTo.length > 0 && { spreadTo: [...spreadTo] }), impactAt, recoveredAt };
  return [
    { ...root.finding, severity, ...arcs },
    ...later.map((finding): Finding => ({ ...finding, severity: 'minor', recoveredAt })),
  ];
}

/** Follows the errors of one run. The work for a step does not grow with the steps before it. */
export function createTracker(start: RunStart, constraints?: ConstraintSet): Tracker {
  const check = createChecker(start, constraints);
  const emptyIn = emptyResults();
  const threads = new Threads();
  const pending = new WeakMap<Call, Thread[]>();
  const flawed = new WeakSet<Call>();
  const due = new Map<number, (() => void)[]>();
  const requests: { name: string; from: number }[] = [];
  let lastAction: Place | undefined;
  let lastStep = 0;

  function open(error: Detected): void {
    const thread = threads.add(error, requests.length);
    const call = error.takesEffectWith;
    if (call) pending.set(call, [...(pending.get(call) ?? []), thread]);
    if (error.isOutcome) threads.reach(thread, lastStep);
    // A model also says at which step its finding was repaired or reached the outcome. That is
    // applied when the tracker gets to that step.
    const { recoveredAt, impactAt } = error.finding;
    const end = recoveredAt ?? impactAt;
    if (end === undefined) return;
    const settle = () => threads[recoveredAt ? 'repair' : 'reach'](thread, end);
    due.set(end, [...(due.get(end) ?? []), settle]);
  }

  function follow(read: ReadStep): void {
    const { step, calls, results } = read;
    const empty = emptyIn(read);
    for (const id of calls.flatMap(identifiersOf)) {
      const thread = threads.about(id.toLowerCase());
      if (thread) threads.spread(thread, step.number);
    }
    for (const result of results) {
      const { call } = result;
      if (result.failed) {
        open(fromFailure(result, lastAction));
        continue;
      }
      for (const thread of (call && pending.get(call)) ?? []) threads.reach(thread, step.number);
      if (empty.has(result) || (call && flawed.has(call))) continue;
      for (const key of successKeys(result.tool, call)) threads.repairAwaiting(key, step.number);
    }
  }

  function answer(): Attribution {
    const suspect = threads.suspect();
    if (!suspect) return ABSTAIN;
    const { finding, advice } = suspect.root;
    return {
      step: finding.step,
      confidence: confidenceIn(suspect, requests.length),
      failureClass: finding.category,
      taxonomy: AGENTRX_TAXONOMY.id,
      feedback: `At step ${finding.step}, ${advice}.`,
    };
  }

  /** Each request from the user starts a subgoal, which is met if it leaves no error standing. */
  function subgoals(): Subgoal[] {
    const standing = threads.all.filter(
      ({ root, recoveredAt }) => recoveredAt === undefined && root.finding.impact !== 'low',
    );
    const unmet = new Set(standing.map(({ subgoal }) => subgoal));
    return requests.map((request, at) => ({
      ...request,
      to: (requests[at + 1]?.from ?? lastStep + 1) - 1,
      met: !unmet.has(at + 1),
    }));
  }

  return {
    push(step, alsoDetected = []) {
      const { read, breaches } = check(step);
      lastStep = step.number;
      if (step.role === 'user' && read.messages.length > 0) {
        requests.push({ name: `Request ${requests.length + 1}`, from: step.number });
      }
      for (const { call, violation } of breaches) {
        if (call && violation.constraint === 'loop') flawed.add(call);
      }
      const errors = [...breaches.map(fromBreach), ...fromWording(read), ...alsoDetected];
      // The first error added names its thread, so the most serious ones go first.
      errors.sort((a, b) => Number(isHighImpact(b)) - Number(isHighImpact(a))).forEach(open);
      follow(read);
      due.get(step.number)?.forEach((settle) => settle());
      if (step.role === 'agent') lastAction = read.calls[0] ?? read.messages.at(-1) ?? lastAction;
      return answer();
    },
    report() {
      const suspect = threads.suspect();
      const findings = threads.all.flatMap((thread) => findingsOf(thread, suspect));
      findings.sort((a, b) => a.step - b.step);
      return { ...answer(), taxonomy: AGENTRX_TAXONOMY.id, findings, subgoals: subgoals() };
    },
  };
}
