import type { FormRules } from '@/lib/core/api/reviews';
import { Refusal } from '@/lib/core/errors';
import { groupBy } from '@/lib/core/group-by';
import { tidyAlternatives, type Answer } from '@/lib/core/labels/answer';
import { taxonomySchema } from '@/lib/core/labels/taxonomy';
import { answerProblems, type AnswerContext } from '@/lib/core/protocol/check-answer';
import { holdsQuotes } from '@/lib/core/reading/code-points';
import { partText } from '@/lib/core/trace/text';
import type { RunRow } from '../labels/visibility';
import type { ProjectContext } from '../platform/context';
import type { Db } from '../platform/db';
import { readNumberedSteps } from '../steps/read-steps';

/** The form under a version of the guideline, by default the newest. */
export async function formRules(
  { db, project }: ProjectContext,
  version?: number,
): Promise<FormRules> {
  const guideline = await db.guideline.findFirst({
    where: { projectId: project.id, version },
    orderBy: { version: 'desc' },
    select: { version: true, taxonomy: true },
  });
  if (!guideline) throw new Refusal('invalid', `The guideline has no version ${version}.`);
  return {
    guidelineVersion: guideline.version,
    taxonomy: taxonomySchema.parse(guideline.taxonomy),
    parts: project.policy,
  };
}

/** A quote with offsets must be the text at those offsets, and a correction must have its part. */
async function checkAgainstSteps(db: Db, run: RunRow, answer: Answer): Promise<void> {
  const quotes = answer.findings.flatMap((finding) =>
    (finding.evidence ?? [])
      .filter((evidence) => evidence.start !== undefined)
      .map((evidence) => ({ ...evidence, step: evidence.step ?? finding.step })),
  );
  const { correction } = answer;
  const numbers = [...quotes, ...(correction ? [correction] : [])].map(({ step }) => step);
  if (numbers.length === 0) return;

  const steps = await readNumberedSteps(db, run.id, numbers);
  const parts = new Map(steps.map((step) => [step.number, step.parts]));
  for (const [step, ofStep] of groupBy(quotes, (quote) => quote.step)) {
    for (const [part, ofPart] of groupBy(ofStep, (quote) => quote.part ?? 0)) {
      const source = parts.get(step)?.[part];
      if (!source || !holdsQuotes(partText(source), ofPart)) {
        throw new Refusal('invalid', `A quote is not the text at its offsets in step ${step}.`);
      }
    }
  }
  if (correction && !parts.get(correction.step)?.[correction.part]) {
    throw new Refusal(
      'invalid',
      `Step ${correction.step} has no part ${correction.part} to correct.`,
    );
  }
}

/** Checks an answer against its run and fills in the taxonomy and the responsible actor. */
export async function completeAnswer(
  db: Db,
  run: RunRow,
  answer: Answer,
  context: Omit<AnswerContext, 'stepCount'>,
): Promise<Answer> {
  const problems = answerProblems(answer, { ...context, stepCount: run.stepCount });
  if (problems.length) throw new Refusal('invalid', problems.join(' '));
  await checkAgainstSteps(db, run, answer);

  answer.steps.sort((a, b) => a - b);
  const [number] = answer.steps;
  const step =
    number === undefined || answer.actor
      ? null
      : await db.step.findUnique({
          where: { runId_number: { runId: run.id, number } },
          select: { actor: true },
        });
  return {
    ...answer,
    alternatives: tidyAlternatives(answer.alternatives, answer.steps),
    actor: answer.actor || step?.actor,
    taxonomy: answer.taxonomy ?? context.taxonomy.id,
  };
}
