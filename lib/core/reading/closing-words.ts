import { findPage } from '../trace/page-text';
import type { Step } from '../trace/step';
import { isPromptPart, stepText } from '../trace/text';
import { clip } from './code-points';
import type { ClosingWords } from './schemas';

/** Question-answering harnesses ask for the answer on such a line, and may print it among logs. */
const ANSWER_LINE = /^[ \t*#]*FINAL ANSWER\b.*$/gm;
/** The word with which agents in a group chat end it. */
const STOP_WORD = 'TERMINATE';
const LONGEST_ACTION = 2000;

export function answerLineAt(text: string): number | undefined {
  return [...text.matchAll(ANSWER_LINE)].at(-1)?.index;
}

function speaksForRun({ role, parent }: Step): boolean {
  return role === 'agent' && parent === undefined;
}

function acts({ parts }: Step): boolean {
  return parts.some(({ type }) => type === 'tool_call');
}

function wordsOf({ parts }: Step): string | undefined {
  for (const part of parts.toReversed()) {
    if ((part.type !== 'text' && part.type !== 'thought') || isPromptPart(part)) continue;
    const text = part.text.trim();
    const line = text.match(ANSWER_LINE)?.at(-1);
    // An empty line introduces an answer below it, so the whole text is needed.
    if (line) return /:[\s*]*$/.test(line) ? text : line.trim();
    if (part.type === 'thought' || !text || text === STOP_WORD) continue;
    return text.slice(0, findPage(text)?.from).trim() || text;
  }
  return undefined;
}

/**
 * What the agent last said in these steps, as a stand-in where the source names no final answer.
 * One call may follow, which hands the answer in. Words after which the agent worked on, or acted on
 * a reply from the user, are not how the run ended.
 */
export function closingWords(steps: Step[]): ClosingWords | null {
  let actions = 0;
  for (const step of steps.toReversed()) {
    if (step.role === 'user' && actions > 0) return null;
    if (!speaksForRun(step)) continue;
    if (acts(step) && ++actions > 1) return null;
    const text = wordsOf(step);
    if (text) return { step: step.number, text };
  }
  return null;
}

/** The calls with which the agent ended, unless it spoke after them. */
export function closingAction(steps: Step[]): ClosingWords | null {
  const last = steps.findLast((step) => speaksForRun(step) && (acts(step) || wordsOf(step)));
  if (!last || !acts(last)) return null;
  const parts = last.parts.filter(({ type }) => type === 'tool_call');
  return { step: last.number, text: clip(stepText({ parts }), LONGEST_ACTION) };
}
