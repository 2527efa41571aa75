import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '@/lib/core/group-by';
import type { FileFormat, RecordFormat, RunDraft, RunFacts } from './format';
import { answerGrading } from './grading/results';
import { anthropicStep } from './shared/anthropic-blocks';
import { chatSteps, chatTools, isChatList, isChatMessage } from './shared/chat';
import {
  asNumber,
  isObject,
  optionalText,
  outcomeOf,
  parseEmbedded,
  textAt,
} from './shared/values';

const SOURCE = { name: 'OpenAI chat' };
const MESSAGE_KEYS = ['messages', 'conversation', 'history', 'trajectory', 'traj'];
const OUTCOME_KEYS = ['outcome', 'success', 'resolved', 'is_correct', 'reward'];
const CONVERSATION_KEYS = ['conversation_id', 'session_id', 'thread_id'];

export function messagesOf(record: Record<string, unknown>): unknown[] | undefined {
  return MESSAGE_KEYS.map((key) => parseEmbedded(record[key])).find(isChatList);
}

/** The fields that a team's own log usually keeps beside the messages. */
export function recordFacts(
  record: Record<string, unknown>,
  defaultId: string,
): RunFacts & Pick<RunDraft, 'sourceId' | 'ownGrading'> {
  const metadata = isObject(record.metadata) ? record.metadata : {};
  const field = (...keys: string[]) =>
    keys.map((key) => record[key] ?? metadata[key]).find((value) => value != null);
  const text = (...keys: string[]) => optionalText(field(...keys));
  return {
    sourceId: text('id', 'run_id', 'trace_id', 'trajectory_id', 'instance_id') ?? defaultId,
    task: text('task', 'question', 'instruction'),
    taskId: text('task_id', 'taskId', 'instance_id'),
    trial: text('trial'),
    benchmark: text('benchmark'),
    taskCategory: text('task_category', 'domain'),
    model: text('model'),
    agent: text('agent'),
    tools: chatTools(record.tools ?? record.functions),
    outcome: OUTCOME_KEYS.map((key) => outcomeOf(field(key))).find((one) => one !== 'unknown'),
    score: asNumber(field('score', 'reward')),
    reference: text('reference', 'ground_truth', 'expected_answer'),
    ownGrading: field('grading'),
  };
}

/** A logged call holds the model's last turn in its response, not among its messages. */
function replyOf(record: Record<string, unknown>): unknown[] {
  const { choices, usage } = isObject(record.response) ? record.response : record;
  const first: unknown = Array.isArray(choices) ? choices[0] : undefined;
  const isListed = isObject(first) && isDeepStrictEqual(first.message, messagesOf(record)?.at(-1));
  return isObject(first) && isChatMessage(first.message) && !isListed
    ? [{ ...first.message, usage }]
    : [];
}

/** `{messages, ...}`, as in a request body, a fine-tuning file or a team's own log. */
export const chatRecord: RecordFormat = {
  id: 'openai-chat',
  name: 'OpenAI chat',
  unit: 'record',
  detect: (record) => messagesOf(record) !== undefined,
  *read(record, { defaultId }) {
    const steps = [
      ...(record.system ? [anthropicStep('system', record.system, 'system')] : []),
      ...chatSteps([...(messagesOf(record) ?? []), ...replyOf(record)]),
    ];
    const run = { ...recordFacts(record, defaultId), source: SOURCE, steps };
    yield { type: 'run', run: { ...run, grading: answerGrading(run) } };
  },
};

/** The messages by conversation, if each of them names its own and there are several. */
function conversations(messages: unknown[]): Map<string, unknown[]> | undefined {
  const key = CONVERSATION_KEYS.find((one) => messages.every((each) => textAt(each, one)));
  const groups = key ? groupBy(messages, (each) => textAt(each, key) ?? '') : undefined;
  return groups && groups.size > 1 ? groups : undefined;
}

/** A bare list of messages. */
export const chatList: FileFormat = {
  id: 'openai-chat',
  name: 'OpenAI chat',
  unit: 'file',
  detect: (head) => head.some(isChatMessage),
  *read(messages, { defaultId }) {
    for (const [sourceId, own] of conversations(messages) ?? new Map([[defaultId, messages]])) {
      yield { type: 'run', run: { sourceId, source: SOURCE, steps: chatSteps(own) } };
    }
  },
};
