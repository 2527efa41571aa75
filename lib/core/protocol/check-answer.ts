import { mentionedSteps, type Draft } from '../labels/answer';
import type { Finding } from '../labels/finding';
import type { Taxonomy } from '../labels/taxonomy';

export interface AnswerContext {
  stepCount: number;
  taxonomy: Taxonomy;
  /** A ruling may adopt an imported label, which has no class, remedy or confidence to give. */
  as: 'review' | 'ruling';
}

function missingParts(draft: Draft, { as, taxonomy }: AnswerContext): string[] {
  const { verdict, steps } = draft;
  if (verdict === null) return ['Choose a verdict.'];
  const marksSteps = verdict === 'decisive' || verdict === 'compound';
  const review = as === 'review';
  const known =
    (draft.taxonomy ?? taxonomy.id) === taxonomy.id &&
    taxonomy.classes.some(({ id }) => id === draft.failureClass);
  return [
    verdict === 'decisive' && steps.length !== 1 && 'Mark the decisive step.',
    verdict === 'compound' && steps.length < 2 && 'Mark two or more steps for a compound case.',
    review && marksSteps && !draft.failureClass && 'Choose a failure class.',
    review &&
      draft.failureClass &&
      !known &&
      `"${draft.failureClass}" is not a class of this project's taxonomy.`,
    review && marksSteps && !draft.shouldHave?.trim() && 'Say what should have happened.',
    review && !draft.confidence && 'Give your confidence.',
  ].filter((problem): problem is string => Boolean(problem));
}

export function alternativeProblems({ verdict, steps, alternatives = [] }: Draft): string[] {
  if (alternatives.length && verdict !== 'decisive') {
    return ['Only a decisive verdict can have alternatives.'];
  }
  return steps
    .filter((step) => alternatives.includes(step))
    .map((step) => `Step ${step} is the decisive step, so it cannot also be an alternative.`);
}

function linksBackwards({ step, spreadTo = [], impactAt = step, recoveredAt }: Finding): boolean {
  return impactAt < step || [...spreadTo, recoveredAt ?? Infinity].some((later) => later <= step);
}

/** What stops an answer from being submitted, in the form's order. The form and the server agree. */
export function answerProblems(draft: Draft, context: AnswerContext): string[] {
  const outside = mentionedSteps(draft).filter((step) => step > context.stepCount);
  return [
    ...missingParts(draft, context),
    ...[...new Set(outside)].map(
      (step) => `Step ${step} is outside this run, which has ${context.stepCount}.`,
    ),
    ...alternativeProblems(draft),
    ...draft.findings
      .filter(linksBackwards)
      .map(({ step }) => `The finding on step ${step} can only be linked to later steps.`),
    ...(draft.subgoals ?? [])
      .filter(({ name, from, to }) => !name.trim() || to < from)
      .map(({ from }) => `The subgoal from step ${from} needs a name and a last step after it.`),
    ...(draft.correction && !draft.steps.includes(draft.correction.step)
      ? [`The correction rewrites step ${draft.correction.step}, which is not marked.`]
      : []),
  ];
}

/**
 * The first finding before the decisive step that was never repaired. It may be the true decisive
 * step, so the form points it out.
 */
export function earlierUnrecovered(draft: Draft): Finding | undefined {
  const [step = 0] = draft.verdict === 'decisive' ? draft.steps : [];
  return draft.findings
    .filter((finding) => finding.step < step && finding.recoveredAt === undefined)
    .sort((a, b) => a.step - b.step)[0];
}
