import type { RunView } from '@/lib/core/api/steps';
import { clip } from '@/lib/core/reading/code-points';
import { cutStep } from '@/lib/core/reading/pages';
import type { OutlineRow } from '@/lib/core/reading/schemas';
import type { Row } from '../platform/db';
import { readOutline, readSteps } from './read-steps';
import { showsOutcome, type Scope } from './shows-outcome';

const OUTLINE_ROWS = 30;
const ROWS_BEFORE = 5;
const MOST_STEPS = 12;
/** A long step folds, so it fills no more of the screen than this many characters would. */
const FOLDED_SIZE = 1200;
const SCREEN_SIZE = 4500;
/** The reader asks for the rest of a longer task, answer or reference when it shows them. */
const HEADER_TEXT = 4000;

function stepsToFillScreen(rows: OutlineRow[]): number {
  let filled = 0;
  const last = rows.findIndex(({ size }) => (filled += Math.min(size, FOLDED_SIZE)) >= SCREEN_SIZE);
  return Math.min(MOST_STEPS, last < 0 ? rows.length : last + 1);
}

/** The first screen of a run, starting at step `around`. It costs the same at any length. */
export async function loadRunView(
  ctx: Scope,
  run: Row.Run,
  { around = 1 }: { around?: number } = {},
): Promise<RunView> {
  const start = Math.max(1, Math.min(around, run.stepCount));
  const [outline, withOutcome] = await Promise.all([
    readOutline(ctx.db, run.id, { from: Math.max(1, start - ROWS_BEFORE), limit: OUTLINE_ROWS }),
    showsOutcome(ctx, run),
  ]);
  const limit = stepsToFillScreen(outline.filter(({ number }) => number >= start));
  const steps = await readSteps(ctx.db, run.id, { from: start, limit });
  const brief = (text: string | null): string | null => text && clip(text, HEADER_TEXT);
  const { sourceId, taskId, benchmark, model, agent, stepCount } = run;
  return {
    run: {
      ...{ id: run.digest, sourceId, taskId, benchmark, model, agent, stepCount },
      task: clip(run.task, HEADER_TEXT),
      outcome: withOutcome ? run.outcome : null,
      score: withOutcome ? run.score : null,
      finalAnswer: brief(run.finalAnswer),
      reference: ctx.project.policy.showReference ? brief(run.reference) : null,
    },
    start,
    outline,
    steps: steps.map(cutStep),
  };
}
