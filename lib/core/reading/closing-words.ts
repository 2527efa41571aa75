import { z } from 'zod';
import { stepNumberSchema, type Step } from '../trace/step';

export const closingWordsSchema = z.object({ step: stepNumberSchema, text: z.string() });
export type ClosingWords = z.infer<typeof closingWordsSchema>;

/** GAIA's harnesses ask for the answer on such a line, and may print it among their own logs. */
const ANSWER_LINE = /^[ \t*#]*FINAL ANSWER\b.*$/gm;
/** The word with which an AutoGen agent ends a chat. */
const STOP_WORD = 'TERMINATE';

/** What the agent last said in these steps, as a stand-in where the source names no final answer. */
export function closingWords(steps: Step[]): ClosingWords | null {
  const said = steps
    .filter(({ role, parent }) => role === 'agent' && parent === undefined)
    .flatMap(({ number, parts }) =>
      parts.flatMap((part) =>
        part.type === 'text' || part.type === 'thought'
          ? [{ step: number, text: part.text.trim(), aloud: part.type === 'text' }]
          : [],
      ),
    )
    .reverse();
  for (const { step, text, aloud } of said) {
    const line = text.match(ANSWER_LINE)?.at(-1);
    // An empty line introduces an answer below it, so the whole text is needed.
    if (line) return { step, text: /:[\s*]*$/.test(line) ? text : line.trim() };
    if (aloud && text && text !== STOP_WORD) return { step, text };
  }
  return null;
}
