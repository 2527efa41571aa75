import { z } from 'zod';
import { evidenceSchema, levelSchema, type Finding } from '../labels/finding';
import { stepNumberSchema } from '../trace/step';

/** One line of the validation log. */
export const violationSchema = z.object({
  step: stepNumberSchema,
  constraint: z.string(),
  /** Text quoted from the step. */
  evidence: z.string(),
  /** What the constraint asks for. */
  description: z.string(),
  /** What was found instead. */
  detail: z.string(),
  /** One of AgentRx's classes. */
  class: z.string(),
  impact: levelSchema,
  /** `evidence` with its place, then the earlier text that the check rests on. */
  quotes: z.array(evidenceSchema),
});
export type Violation = z.infer<typeof violationSchema>;

export function violationFinding(violation: Violation): Finding {
  return {
    step: violation.step,
    category: violation.class,
    impact: violation.impact,
    description: `${violation.detail} ${violation.description}`,
    evidence: violation.quotes,
  };
}
