import { fileLabelSchema, type FileLabel } from '@/lib/core/diagnosis/model-label';
import { Refusal } from '@/lib/core/errors';
import { plural } from '@/lib/core/format';
import { answerSchema, mentionedSteps } from '@/lib/core/labels/answer';
import { labelSchema } from '@/lib/core/labels/label';
import { alternativeProblems } from '@/lib/core/protocol/check-answer';
import type { Step } from '@/lib/core/trace/step';
import { storableData } from '@/lib/core/trace/text';
import type { LabelDraft, StepAddress } from '../format';
import { checkName } from '../limits';
import { describeError } from './problem';

/** The fields by which a label can name a step. */
export type StepMark = Pick<Step, 'sourceRef' | 'role'>;

/** Tracing tools show one span id in either case, and with or without "0x". */
function looseRef(ref: string): string {
  return ref.toLowerCase().replace(/^0x/, '');
}

/** Gives the number of the first step that an address fits. */
export function stepFinder(steps: StepMark[]): (address: StepAddress) => number | undefined {
  let byRef: Map<string, number> | undefined;
  let turns: number[] | undefined;
  return (address) => {
    if (typeof address === 'number') return address;
    if ('assistantTurn' in address) {
      turns ??= steps.flatMap(({ role }, index) => (role === 'agent' ? [index + 1] : []));
      return turns[address.assistantTurn - 1];
    }
    if (!byRef) {
      const exact = steps.map(({ sourceRef }, index) => [sourceRef, index + 1] as const).reverse();
      byRef = new Map([
        ...exact.map(([ref, number]) => [looseRef(ref), number] as const),
        ...exact,
      ]);
    }
    return byRef.get(address.sourceRef) ?? byRef.get(looseRef(address.sourceRef));
  };
}

function addressText(address: StepAddress): string {
  if (typeof address === 'number') return `step ${address}`;
  return 'sourceRef' in address ? `"${address.sourceRef}"` : `agent turn ${address.assistantTurn}`;
}

/** A label with its steps as numbers. Refuses one that points outside the run. */
export function placeLabel(
  draft: LabelDraft,
  run: { sourceId: string; steps: StepMark[] },
  warn: (message: string) => void,
): FileLabel {
  checkName("label's source", draft.source);
  checkName("label's annotator", draft.annotator ?? '');
  const subject = `The label from ${draft.annotator ?? draft.source} on run "${run.sourceId}"`;
  const outside = (address: StepAddress) =>
    `points at ${addressText(address)}, which is not among the run's ${plural(run.steps.length, 'step')}.`;
  const stepNumber = stepFinder(run.steps);
  const inside = (address: StepAddress): number => {
    const number = stepNumber(address);
    if (number !== undefined && run.steps[number - 1]) return number;
    throw new Refusal('invalid', `${subject} ${outside(address)}`);
  };
  const steps = draft.steps.map(inside);
  const unplaced = [...(draft.unplaced ?? [])];
  const findings = (draft.findings ?? []).flatMap(({ step, ...finding }) => {
    const isUnknownRef = typeof step === 'object' && 'sourceRef' in step && !stepNumber(step);
    if (!isUnknownRef) return [{ ...finding, step: inside(step) }];
    warn(
      `${subject} has a finding that ${outside(step)} The finding is left out, except from TRAIL's scores.`,
    );
    unplaced.push({ location: step.sourceRef, sourceCategory: finding.sourceCategory });
    return [];
  });
  const schema = draft.origin === 'model' ? fileLabelSchema : labelSchema;
  const label = schema.safeParse({
    ...draft,
    origin: draft.origin ?? 'imported',
    steps,
    findings,
    unplaced: unplaced.length ? unplaced : undefined,
  });
  const answer = label.data?.verdict ? answerSchema.safeParse(label.data) : undefined;
  if (!label.success || answer?.error) {
    const cause = describeError(label.error ?? answer?.error);
    throw new Refusal('invalid', `${subject} is not valid. ${cause}`);
  }
  const [problem] = alternativeProblems(label.data);
  if (problem) throw new Refusal('invalid', `${subject} is not valid. ${problem}`);
  mentionedSteps(label.data).forEach(inside);
  const { quotes = [], votes = [], shown }: FileLabel = label.data;
  for (const { step } of [...quotes, ...votes]) if (step) inside(step);
  shown?.steps?.forEach(inside);
  return storableData(JSON.parse(JSON.stringify(label.data)) as FileLabel);
}
