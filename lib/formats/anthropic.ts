import { z } from 'zod';
import type { FileFormat, RecordFormat, StepDraft } from './format';
import { answerGrading } from './grading/results';
import { recordFacts } from './openai-chat';
import { anthropicStep, isAnthropicBlock } from './shared/anthropic-blocks';
import { isChatList } from './shared/chat';
import { closingText, nameResults } from './shared/transcript';
import { tokensOf, usageOf } from './shared/usage';
import { at, isObject, objectsIn, parseEmbedded } from './shared/values';

const FORMAT = { id: 'anthropic', name: 'Anthropic messages' };
const messagesSchema = z.array(
  z.object({ role: z.string(), content: z.unknown().optional(), usage: z.unknown().optional() }),
);

/** Proxies put thinking blocks into OpenAI's messages, whose calls this format would not see. */
function hasChatCalls(messages: unknown): boolean {
  return objectsIn(messages).some(({ tool_calls: calls, function_call: call }) => calls ?? call);
}

function hasAnthropicBlocks(messages: unknown): boolean {
  return objectsIn(messages).some(
    ({ role, content }) => role && objectsIn(content).some(isAnthropicBlock),
  );
}

function transcript(messages: unknown, system?: unknown) {
  const steps: StepDraft[] = nameResults([
    ...(system ? [anthropicStep('system', system, 'system')] : []),
    ...messagesSchema.parse(messages).map(({ role, content, usage }, index) => ({
      ...anthropicStep(role, content, String(index)),
      usage: usageOf(tokensOf(usage)),
    })),
  ]);
  return { source: { name: FORMAT.name }, steps, finalAnswer: closingText(steps) };
}

/** A request body, alone or logged as `{request, response}`. */
export const anthropicRecord: RecordFormat = {
  ...FORMAT,
  unit: 'record',
  detect(record) {
    const request = isObject(record.request) ? record.request : record;
    const messages = parseEmbedded(request.messages);
    if (!isChatList(messages) || hasChatCalls(messages)) return false;
    if (hasAnthropicBlocks(messages) || at(record, 'response.type') === 'message') return true;
    return Boolean(request.system);
  },
  *read(record, { defaultId }) {
    const request = isObject(record.request) ? { ...record.request, ...record } : record;
    const reply = at(record, 'response.role') ? [record.response] : [];
    const messages = [parseEmbedded(request.messages), reply].flat();
    const run = { ...recordFacts(request, defaultId), ...transcript(messages, request.system) };
    yield { type: 'run', run: { ...run, grading: answerGrading(run) } };
  },
};

export const anthropicList: FileFormat = {
  ...FORMAT,
  unit: 'file',
  detect: (head) => hasAnthropicBlocks(head) && !hasChatCalls(head),
  *read(messages, { defaultId }) {
    yield { type: 'run', run: { sourceId: defaultId, ...transcript(messages) } };
  },
};
