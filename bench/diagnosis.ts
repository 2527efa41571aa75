import { parseArgs } from 'node:util';
import { readConstraintsFile } from '@/lib/cli/diagnosis-files';
import type { ConstraintSet } from '@/lib/core/constraints/language';
import type { Run } from '@/lib/core/trace/run';
import { validationLog } from '@/lib/eval/diagnosis/checker';
import { createTracker } from '@/lib/eval/diagnosis/lifecycle/tracker';
import { blindRun } from '@/lib/eval/method';
import { loadRuns } from '@/lib/formats';
import { longSteps } from '@/test/support/steps';
import { median } from './support/timing';

/** How many labelled findings have a violation on their very step, and how many runs have any. */
function coverage(runs: Run[], set: ConstraintSet): object {
  const checked = runs.map((run) => ({ run, log: validationLog(blindRun(run), set) }));
  const tally = (counts: (violation: { constraint: string; impact: string }) => boolean) => {
    const total = { findingsHit: 0, failedFlagged: 0, successfulFlagged: 0 };
    for (const { run, log } of checked) {
      const steps = new Set(log.filter(counts).map(({ step }) => step));
      const findings = run.labels.flatMap((label) => label.findings);
      total.findingsHit += findings.filter(({ step }) => steps.has(step)).length;
      if (steps.size && run.outcome === 'failed') total.failedFlagged++;
      if (steps.size && run.outcome === 'succeeded') total.successfulFlagged++;
    }
    return total;
  };
  const broken = new Set(checked.flatMap(({ log }) => log.map(({ constraint }) => constraint)));
  return {
    findings: runs.flatMap((run) => run.labels).flatMap((label) => label.findings).length,
    failed: runs.filter(({ outcome }) => outcome === 'failed').length,
    successful: runs.filter(({ outcome }) => outcome === 'succeeded').length,
    all: tally(() => true),
    notLow: tally(({ impact }) => impact !== 'low'),
    high: tally(({ impact }) => impact === 'high'),
    byConstraint: Object.fromEntries(
      [...broken].map((id) => [id, tally(({ constraint }) => constraint === id)]),
    ),
  };
}

/** The time that the tracker takes for a hundred steps, early and late in one long run. */
function growth(set: ConstraintSet): object {
  const steps = longSteps(10_000);
  const rounds = Array.from({ length: 3 }, () => {
    const tracker = createTracker({ task: '' }, set);
    return Array.from({ length: 100 }, (_, block) => {
      const start = performance.now();
      for (const step of steps.slice(block * 100, block * 100 + 100)) tracker.push(step);
      return performance.now() - start;
    });
  }).slice(1);
  const earlyMs = median(rounds.flatMap((blocks) => blocks.slice(0, 10)));
  const lateMs = median(rounds.flatMap((blocks) => blocks.slice(-10)));
  return { earlyMs, lateMs, lateOverEarly: lateMs / earlyMs };
}

/** With paths, what the constraints catch in those runs. With none, the tracker's growth. */
export default async function diagnosis(args: string[]): Promise<object> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { constraints: { type: 'string' }, json: { type: 'boolean' } },
  });
  const { set } = await readConstraintsFile(values.constraints);
  return positionals.length ? coverage((await loadRuns(positionals)).runs, set) : growth(set);
}
