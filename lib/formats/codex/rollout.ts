import type { SourceFile, StepDraft } from '../format';
import { errorStep, undo } from '../sessions/session';
import { perFolder } from '../shared/neighbours';
import { responseItemSteps } from '../shared/response-items';
import { nameResults, systemStep, textOf } from '../shared/transcript';
import { LogClock, setUsage, tokensOf } from '../shared/usage';
import {
  asNumber,
  asText,
  at,
  isObject,
  objectsIn,
  parseEmbedded,
  textAt,
  type Fields,
} from '../shared/values';

/** Codex speaks to the model in user messages too. */
const FROM_HARNESS =
  /^(?:<(?:environment_context|user_instructions|subagent_notification|turn_aborted|skill)>|# AGENTS\.md instructions)/;

/** The payloads of the lines of one type, or of the events of one type. */
export function payloads(lines: Fields[], type: string): Fields[] {
  const matches = lines.filter((line) => line.type === type || at(line, 'payload.type') === type);
  return objectsIn(matches.map((line) => line.payload));
}

/** Whether each call failed, from the events that end commands and patches. */
function failures(lines: Fields[]): Map<unknown, boolean> {
  const failed = new Map<unknown, boolean>();
  for (const event of payloads(lines, 'event_msg')) {
    const code = asNumber(event.exit_code);
    if (code !== undefined) failed.set(event.call_id, code !== 0);
    if (typeof event.success === 'boolean') failed.set(event.call_id, !event.success);
  }
  return failed;
}

function itemSteps(item: Fields, sourceRef: string, failed: Map<unknown, boolean>): StepDraft[] {
  if (item.type === 'ghost_snapshot') return [];
  // Shell and patch results wrap their text as `{output, metadata: {exit_code}}`.
  const wrapped = parseEmbedded(item.output);
  const code = asNumber(at(wrapped, 'metadata.exit_code'));
  const output = code === 0 ? at(wrapped, 'output') : item.output;
  const isError = code === undefined ? failed.get(item.call_id) : code !== 0;
  return responseItemSteps({ ...item, output }, sourceRef, isError).map((step) =>
    step.role === 'user' && FROM_HARNESS.test(textOf(step) ?? '')
      ? { ...step, actor: 'system', role: 'system' }
      : step,
  );
}

/** A count follows its model call's items, and is sent again with the same total when limits change. */
function addUsage(lines: Fields[], stepsOfLine: StepDraft[][]): void {
  const clock = new LogClock();
  let latest: StepDraft | undefined;
  let counted: string | undefined;
  for (const [index, line] of lines.entries()) {
    for (const step of stepsOfLine[index] ?? []) {
      clock.stamp(step, line.timestamp);
      if (step.role === 'agent') latest = step;
    }
    const total = textAt(line, 'payload.info.total_token_usage');
    if (!total || total === counted) continue;
    counted = total;
    const { inputTokens = 0, outputTokens = 0 } = tokensOf(
      at(line, 'payload.info.last_token_usage'),
    );
    setUsage(latest, {
      inputTokens: inputTokens + (latest?.usage?.inputTokens ?? 0),
      outputTokens: outputTokens + (latest?.usage?.outputTokens ?? 0),
    });
  }
}

/** A rollback takes back the last so many of the user's turns that still stand. */
function markRollbacks(lines: Fields[], stepsOfLine: StepDraft[][]): void {
  const turns: StepDraft[][] = [];
  for (const [index, line] of lines.entries()) {
    for (const step of stepsOfLine[index] ?? []) {
      if (step.role === 'user') turns.push([]);
      turns.at(-1)?.push(step);
    }
    if (at(line, 'payload.type') !== 'thread_rolled_back') continue;
    const count = asNumber(at(line, 'payload.num_turns')) ?? 0;
    if (count > 0) undo(turns.splice(-count).flat());
  }
}

/** One thread's steps, with each line's index from 0 after `prefix` as `sourceRef`. */
export function rolloutSteps(lines: Fields[], prefix: string): StepDraft[] {
  const failed = failures(lines);
  const steps = lines.map(({ type, payload }, index): StepDraft[] => {
    const sourceRef = prefix + String(index);
    if (!isObject(payload)) return [];
    if (type === 'response_item') return itemSteps(payload, sourceRef, failed);
    if (type === 'session_meta') {
      const given = payload.base_instructions;
      return systemStep(sourceRef, asText(isObject(given) ? given.text : given));
    }
    // `replacement_history` repeats earlier items.
    if (type === 'compacted')
      return systemStep(sourceRef, asText(payload.message) || 'Context compacted');
    return payload.type === 'error' ? errorStep(sourceRef, asText(payload.message)) : [];
  });
  addUsage(lines, steps);
  markRollbacks(lines, steps);
  return nameResults(steps.flat());
}

/** The call that started each sub-agent, by the sub-agent's thread id. */
export function spawnCalls(lines: Fields[]): Map<string, string> {
  const spawns = payloads(lines, 'function_call').filter(({ name }) => name === 'spawn_agent');
  const ids = new Set(spawns.map((call) => call.call_id));
  const calls = new Map<string, string>();
  for (const payload of objectsIn(lines.map((line) => line.payload))) {
    if (!ids.has(payload.call_id)) continue;
    const thread =
      textAt(payload, 'new_thread_id') ?? textAt(parseEmbedded(payload.output), 'agent_id');
    if (thread) calls.set(thread, asText(payload.call_id));
  }
  return calls;
}

export interface Thread {
  id?: string;
  parentId?: string;
  file: SourceFile;
}

export function threadOf(lines: Fields[], file: SourceFile): Thread {
  const [meta] = payloads(lines, 'session_meta');
  const parentId = textAt(meta, 'source.subagent.thread_spawn.parent_thread_id');
  return { id: textAt(meta, 'id'), parentId, file };
}

const threadsInFolder = perFolder(async (files) => {
  const threads: Thread[] = [];
  for (const file of files.filter(({ name }) => /\.jsonl?$/.test(name))) {
    threads.push(threadOf(objectsIn([await file.peek()]), file));
  }
  return threads.filter(({ id }) => id);
});

export async function childrenOf({ id, file }: Thread): Promise<Thread[]> {
  return (await threadsInFolder(file)).filter(({ parentId }) => id && parentId === id);
}

/** Whether a thread that is a run of its own leads to this one. Threads in a loop have none. */
export async function isReadByParent(thread: Thread): Promise<boolean> {
  if (!thread.parentId) return false;
  const threads = await threadsInFolder(thread.file);
  const lineage = new Set([thread]);
  for (const { parentId } of lineage) {
    if (parentId === thread.id) return false;
    const parent = threads.find(({ id }) => id === parentId);
    if (parent) lineage.add(parent);
  }
  return [...lineage].some((each) => each !== thread && each.file.isInput);
}
