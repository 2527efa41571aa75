import { z } from 'zod';
import type { RunView } from '@/lib/core/api/steps';
import * as contracts from '@/lib/core/api/steps';
import { Refusal } from '@/lib/core/errors';
import { can } from '@/lib/core/protocol/permissions';
import { closingAction, closingWords } from '@/lib/core/reading/closing-words';
import { clip } from '@/lib/core/reading/code-points';
import { briefGrading } from '@/lib/core/reading/grading-view';
import { cutStep } from '@/lib/core/reading/pages';
import type { OutlineRow } from '@/lib/core/reading/schemas';
import { findRun } from '../labels/find-run';
import { runName } from '../labels/run-names';
import type { RunRow, Viewer } from '../labels/visibility';
import { readBlob } from '../platform/blobs';
import { operation } from '../platform/operation';
import { readOutline } from './outline';
import { readLastSteps, readSteps } from '../steps/read-steps';
import { shownGrading, showsOutcome } from './shown-outcome';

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

/** It follows from the policy alone, so it says nothing about the run. */
function gradingNeeds({ project, roles }: Viewer): RunView['gradingNeeds'] {
  const off = (['showOutcome', 'showReference'] as const).filter((key) => !project.policy[key]);
  return off.length > 0 && can(roles, 'manage') ? off : undefined;
}

/** The first screen of a run, starting at step `around`. It costs the same at any length. */
export async function loadRunView(
  ctx: Viewer,
  run: RunRow,
  { around = 1 }: { around?: number } = {},
): Promise<RunView> {
  const start = Math.max(1, Math.min(around, run.stepCount));
  const [outline, withOutcome] = await Promise.all([
    readOutline(ctx.db, run, { from: Math.max(1, start - ROWS_BEFORE), limit: OUTLINE_ROWS }),
    showsOutcome(ctx, run),
  ]);
  const limit = stepsToFillScreen(outline.filter(({ number }) => number >= start));
  const steps = await readSteps(ctx.db, run.id, { from: start, limit });
  const brief = (text: string | null): string | null => text && clip(text, HEADER_TEXT);
  const { sourceId, taskId, benchmark, model, agent, stepCount } = run;
  const grading = shownGrading(ctx, run, withOutcome);
  return {
    run: {
      ...{ id: run.digest, sourceId, taskId, benchmark, model, agent, stepCount },
      runName: await runName(ctx, run),
      task: clip(run.task, HEADER_TEXT),
      outcome: withOutcome ? run.outcome : null,
      score: withOutcome ? run.score : null,
      finalAnswer: brief(run.finalAnswer),
      reference: ctx.project.policy.showReference ? brief(run.reference) : null,
    },
    grading: grading && briefGrading(grading),
    gradingNeeds: gradingNeeds(ctx),
    start,
    outline,
    steps: steps.map(cutStep),
  };
}

export const getRunView = operation(contracts.getRunView, async (ctx, { run, around }) =>
  loadRunView(ctx, await findRun(ctx, run), { around }),
);

const versionsSchema = z.record(z.string(), z.string()).nullable();

export const getRunContext = operation(contracts.getRunContext, async (ctx, input) => {
  const run = await findRun(ctx, input.run);
  const { showReference } = ctx.project.policy;
  const source = await ctx.db.source.findUnique({ where: { id: run.sourceKey } });
  const facts: [string, string | null | undefined][] = [
    ['Source', source?.name],
    ['Source id', run.sourceId],
    ['Benchmark', run.benchmark],
    ['Task id', run.taskId],
    ['Trial', run.trial],
    ['Task category', run.taskCategory],
    ['Model', run.model],
    ['Agent', run.agent],
    ...Object.entries(versionsSchema.parse(run.versions) ?? {}),
  ];
  const withOutcome = await showsOutcome(ctx, run);
  const hidesNothing = showReference && withOutcome;
  const ending = run.finalAnswer ? [] : await readLastSteps(ctx.db, run);
  return {
    task: run.task,
    finalAnswer: run.finalAnswer,
    closingWords: closingWords(ending),
    closingAction: closingAction(ending),
    reference: showReference ? run.reference : null,
    grading: shownGrading(ctx, run, withOutcome),
    facts: facts.flatMap(([name, value]) => (value ? [{ name, value }] : [])),
    tools: run.tools === null ? null : JSON.stringify(run.tools),
    metadata: hidesNothing && run.metadata !== null ? JSON.stringify(run.metadata) : null,
  };
});

/** Formats that cannot hold script. Any other, SVG included, is offered only as a download. */
const PICTURE = /^image\/(png|jpeg|gif|webp|avif|bmp)$/;

export const getImage = operation(contracts.getImage, async (ctx, { digest }) => {
  // Blobs are shared between projects and also hold original files, so the row is the permission.
  const image = await ctx.db.image.findUnique({
    where: { projectId_digest: { projectId: ctx.project.id, digest } },
  });
  if (!image) throw new Refusal('not_found', 'This project has no such image.');
  const extension = PICTURE.exec(image.mediaType)?.[1];
  return {
    fileName: `${digest.slice(0, 12)}.${extension ?? 'bin'}`,
    mediaType: extension ? image.mediaType : 'application/octet-stream',
    inline: extension !== undefined,
    size: image.size,
    body: readBlob(digest),
  };
});
