import { z } from 'zod';
import { gradingItemSchema, type Grading } from '@/lib/core/trace/grading';
import { describeError } from '../pipeline/problem';
import { asBoolean, isObject, looseInteger, looseText, parseEmbedded } from '../shared/values';

/** An item written by hand or by a script needs only its name. */
const itemSchema = gradingItemSchema.extend({
  name: z.string().trim().min(1),
  passed: z.preprocess((value) => asBoolean(value) ?? value ?? null, z.boolean().nullable()),
  steps: z.preprocess((value) => [value ?? []].flat(), z.array(looseInteger)),
  explanation: looseText,
});

type Report = (type: 'warning' | 'rejected', message: string) => void;

/** The `grading` field of a user's own run. A bad item is reported, and the others are kept. */
export function readOwnGrading(field: unknown, stepCount: number, report: Report): Grading {
  const given = parseEmbedded(field);
  if (given == null || given === '') return [];
  if (!Array.isArray(given) && !(isObject(given) && 'name' in given)) {
    // A team's log may use the word for something else, which is no reason to fail its import.
    report(
      'warning',
      'The field "grading" is left out. Write it as a list of {name, passed, expected, actual, steps}.',
    );
    return [];
  }
  return [given].flat().flatMap((entry: unknown, index) => {
    const { data: item, error } = itemSchema.safeParse(entry);
    const outside = item?.steps.find((step) => step < 1 || step > stepCount);
    if (item && outside === undefined) return [item];
    const cause = error
      ? describeError(error)
      : `It names step ${outside}, but the run's steps are 1 to ${stepCount}.`;
    report('rejected', `Grading item ${index + 1} is left out. ${cause}`);
    return [];
  });
}
