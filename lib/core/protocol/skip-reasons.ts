import { z } from 'zod';

/** Why someone put a run back. None of these says what went wrong in the run. */
export const SKIP_REASON_NAMES = {
  display: 'It does not display properly',
  subject: 'I do not know the subject or the language',
  length: 'It is too long for now',
  seen: 'I have seen it, or a label on it, before',
  other: 'Another reason',
} as const;
export type SkipReason = keyof typeof SKIP_REASON_NAMES;
export const skipReasonSchema = z.enum(Object.keys(SKIP_REASON_NAMES) as SkipReason[]);

export const SKIP_NOTE_LIMIT = 5000;

export const whySkippedSchema = z.object({
  reason: skipReasonSchema.optional(),
  /** A lead reads it once the run has closed, or after opening its labels. */
  note: z.string().max(SKIP_NOTE_LIMIT).optional(),
});
export type WhySkipped = z.infer<typeof whySkippedSchema>;
