// What a project accepts. Reading a file has only the wider limits, so `convert` is not bound by these.
import { Refusal } from '@/lib/core/errors';
import { formatBytes } from '@/lib/core/format';
import type { Run } from '@/lib/core/trace/run';
import type { Step } from '@/lib/core/trace/step';
import { LIMITS } from './limits';

/** However little they hold, a part and a JSON value take memory. Each counts as at least this. */
const LEAST_BYTES = { part: 200, value: 40 };
/** A control character is written as `\u0001`. */
const MOST_BYTES_A_CHARACTER = 6;
const MOST_BYTES_A_NUMBER = 24;

/** Every limit on a stored run follows from `LIMITS.runBytes`. */
export function runLimits(): Record<'steps' | 'step' | 'facts' | 'labels' | 'images', number> {
  const steps = LIMITS.runBytes;
  return { steps, step: steps / 5, facts: steps / 5, labels: steps / 20, images: steps * 5 };
}

interface Count {
  characters: number;
  values: number;
}

function count(value: unknown, total: Count = { characters: 0, values: 0 }): Count {
  total.values++;
  if (typeof value === 'string') total.characters += value.length;
  else if (Array.isArray(value)) for (const item of value) count(item, total);
  else if (value && typeof value === 'object') {
    for (const key in value) {
      total.characters += key.length;
      count((value as Record<string, unknown>)[key], total);
    }
  }
  return total;
}

/** About the memory that plain data takes. It is quick, since it reads no text. */
export function roughSize(value: unknown): number {
  const { characters, values } = count(value);
  return characters + values * MOST_BYTES_A_NUMBER;
}

/** The bytes that a release writes for it, which escapes three more characters than JSON does. */
function jsonBytes(value: unknown): number {
  const json = JSON.stringify(value);
  let bytes = Buffer.byteLength(json);
  for (const mark of ['\u0085', '\u2028', '\u2029']) {
    const growth = MOST_BYTES_A_CHARACTER - Buffer.byteLength(mark);
    for (let at = json.indexOf(mark); at >= 0; at = json.indexOf(mark, at + 1)) bytes += growth;
  }
  return bytes;
}

/** Nearly everything is so far below its limit that it need not be measured. */
const surelyFits = (value: unknown, limit: number): boolean =>
  roughSize(value) * MOST_BYTES_A_CHARACTER <= limit;

function overLimit(what: string, bytes: number, limit: number): Refusal {
  const [size, most] = [formatBytes(bytes), formatBytes(limit)];
  const measured = size === most ? `just over ${size}` : size;
  return new Refusal('too_large', `${what} to ${measured}, and the limit is ${most}.`);
}

/** The size of a step towards its run's limit. Refuses a step that is too large by itself. */
export function checkedStepSize(name: string, step: Step): number {
  const bytes = Math.max(jsonBytes(step), step.parts.length * LEAST_BYTES.part);
  if (bytes <= runLimits().step) return bytes;
  throw overLimit(`Step ${step.number} of run "${name}" comes`, bytes, runLimits().step);
}

export function checkStepsSize(name: string, bytes: number): void {
  const limit = runLimits().steps;
  if (bytes > limit) throw overLimit(`The steps of run "${name}" come`, bytes, limit);
}

function checkData(what: string, data: unknown, limit: number): void {
  if (surelyFits(data, limit)) return;
  const bytes = Math.max(jsonBytes(data), count(data).values * LEAST_BYTES.value);
  if (bytes > limit) throw overLimit(what, bytes, limit);
}

/** `facts` is all that a run has, or would have, besides its steps and labels. */
export function checkFactsSize(name: string, facts: object): void {
  const what = `The task, tools, metadata, grading and other facts of run "${name}" come`;
  checkData(what, facts, runLimits().facts);
}

export function checkLabelsSize(name: string, labels: unknown[]): void {
  checkData(`With this one, the labels of run "${name}" come`, labels, runLimits().labels);
}

/** Refuses a run that could not be opened, diagnosed and released within the memory they have. */
export function checkRunSize(run: Run, images: { bytes: Uint8Array }[]): void {
  const { steps, labels: _labels, ...facts } = run;
  const name = run.sourceId;
  if (!surelyFits(steps, runLimits().step)) {
    checkStepsSize(
      name,
      steps.reduce((sum, step) => sum + checkedStepSize(name, step), 0),
    );
  }
  checkFactsSize(name, facts);
  const imageBytes = images.reduce((sum, { bytes }) => sum + bytes.length, 0);
  if (imageBytes <= runLimits().images) return;
  throw overLimit(`The images of run "${name}" come`, imageBytes, runLimits().images);
}

/** Why `check` refuses, if it does. */
export function sizeProblem(check: () => void): string | undefined {
  try {
    check();
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}

/** Why a run cannot be given these facts on top of its own, if it cannot. */
export function addedFactsProblem(run: { sourceId: string }, added: object): string | undefined {
  if (Object.keys(added).length === 0) return undefined;
  const facts = { ...run, ...added, steps: undefined, labels: undefined };
  const problem = sizeProblem(() => checkFactsSize(run.sourceId, facts));
  return problem && `${problem} The run keeps the facts that it had.`;
}
