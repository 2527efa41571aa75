import { expect, it } from 'vitest';
import { z } from 'zod';
import { errorMessage } from './errors';

const said = (schema: z.ZodType, value: unknown) => errorMessage(schema.safeParse(value).error);

it.each<[z.ZodType, unknown, string]>([
  [z.string(), undefined, 'must be given'],
  [z.string(), 7, 'must be text'],
  [z.number().int(), 1.5, 'must be a whole number'],
  [z.string().min(1), '', 'cannot be empty'],
  [z.string().max(1000), 'x'.repeat(1001), 'must have at most 1,000 characters'],
  [z.array(z.number()).length(2), [1], 'must have exactly 2 entries'],
  [z.number().max(0.5), 2, 'must be at most 0.5'],
  [z.number().positive(), 0, 'must be more than 0'],
  [z.enum(['a', 'b', 'c']), 'd', 'must be "a", "b" or "c"'],
  [z.strictObject({}), { stat: 1 }, 'cannot have the field "stat"'],
  [z.union([z.string(), z.number()]), [], 'cannot be read in the form given'],
])('says what a field has to be (%#)', (passMark, value, rule) => {
  expect(said(z.object({ passMark }), { passMark: value })).toBe(`The pass mark ${rule}.`);
});

it('counts the entries of a list from 1', () => {
  const schema = z.object({ redact: z.object({ texts: z.array(z.string().min(3)) }) });
  expect(said(schema, { redact: { texts: ['long', 'x'] } })).toBe(
    'The 2nd text to mask must have at least 3 characters.',
  );
  expect(said(z.object({ tags: z.array(z.string()) }), { tags: ['a', 1] })).toBe(
    'The 2nd entry in the tags must be text.',
  );
});

it('keeps a message that was written for people', () => {
  const schema = z.object({ email: z.string().min(3, 'This is too short') });
  expect(said(schema, { email: '' })).toBe('Check the e-mail address. This is too short.');
});

it('counts the problems that it does not spell out', () => {
  expect(said(z.array(z.string()), Array(7).fill(0))).toMatch(
    /The 5th entry must be text\. The input has 2 more problems\.$/,
  );
});
