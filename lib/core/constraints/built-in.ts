import type { Level } from '../labels/finding';

export type RuleFacts = { description: string; class: string; impact: Level };

/** The rules that hold in every run, unless a constraints file disables them. */
export const BUILT_IN = {
  'unknown-tool': {
    description: 'Call only tools that exist.',
    class: 'invalid-invocation',
    impact: 'medium',
  },
  'arguments-not-json': {
    description: 'Write arguments as valid JSON.',
    class: 'invalid-invocation',
    impact: 'medium',
  },
  'arguments-break-schema': {
    description: "Pass arguments that fit the tool's schema.",
    class: 'invalid-invocation',
    impact: 'medium',
  },
  'unseen-identifier': {
    description: 'Use only identifiers that the task or an earlier step gave.',
    class: 'invention-of-new-information',
    impact: 'medium',
  },
  'ignored-error': {
    description: 'After an error, retry, investigate or report it before going on.',
    class: 'misinterpretation-of-tool-output',
    impact: 'medium',
  },
  loop: {
    description: 'Change approach when repeating an action changes nothing.',
    class: 'instruction-or-plan-adherence-failure',
    impact: 'medium',
  },
  'success-after-error': {
    description: 'Do not claim success while the last action stands failed.',
    class: 'misinterpretation-of-tool-output',
    impact: 'high',
  },
} satisfies Record<string, RuleFacts>;

export type BuiltInId = keyof typeof BUILT_IN;
export const BUILT_IN_IDS = Object.keys(BUILT_IN) as BuiltInId[];
