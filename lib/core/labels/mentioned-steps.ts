import { answerFieldsSchema, type Draft } from './answer';
import { valuesOf } from './field';

/** Every step number that an answer points at, for checking it against its run. */
export function mentionedSteps(answer: Draft): number[] {
  return valuesOf(answerFieldsSchema, answer)
    .filter(({ holds }) => holds === 'steps')
    .map(({ value }) => Number(value));
}
