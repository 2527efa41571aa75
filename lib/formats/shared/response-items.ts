import type { PartDraft, StepDraft } from '../format';
import { callPart, contentParts, resultParts, roleOf } from './chat';
import { base64Image } from './image';
import { mediaNote, resultStep, thoughtParts } from './transcript';
import { asText, isObject, objectsIn, optionalText, textAt, type Fields } from './values';

/** `function_call` and `custom_tool_call`, and built-in tools such as `web_search_call`. */
const CALL = /_call$/;
const RESULT = /_output$/;

export function isToolItem(item: Fields): boolean {
  return /_call(?:_output)?$/.test(asText(item.type));
}

function readable(content: unknown): unknown {
  if (isObject(content) && content.image_url) return [content];
  if (!Array.isArray(content)) return content;
  return content.map((block: unknown) =>
    isObject(block) && block.file_data
      ? { type: 'text', text: mediaNote('file', optionalText(block.filename)) }
      : block,
  );
}

/** A built-in tool's call and its result are one item. */
function callParts(item: Fields, type: string): PartDraft[] {
  const call = callPart({
    ...item,
    name: item.name ?? type.replace(CALL, ''),
    input: item.input ?? item.action ?? item.actions ?? item.operation ?? item.code ?? item.queries,
  });
  if (type === 'image_generation_call' && item.result) {
    return [call, base64Image(asText(item.result))];
  }
  const output = item.error ?? item.output ?? item.outputs ?? item.results;
  if (output == null) return [call];
  const isError = item.error != null || item.status === 'failed' || undefined;
  return [call, ...resultParts(output, { name: call.name, callId: call.callId, isError })];
}

function agentParts(item: Fields, type: string): PartDraft[] {
  if (CALL.test(type)) return callParts(item, type);
  if (type !== 'reasoning') {
    const { encrypted_content: _encrypted, ...rest } = item;
    return contentParts(rest);
  }
  const blocks = [...objectsIn(item.summary), ...objectsIn(item.content)];
  return blocks.flatMap((block) => thoughtParts(optionalText(block.text)));
}

/** An item of OpenAI's Responses API as a step. Reasoning that is only encrypted gives none. */
export function responseItemSteps(item: Fields, sourceRef: string, failed?: boolean): StepDraft[] {
  const type = asText(item.type);
  if (RESULT.test(type)) {
    const callId = textAt(item, 'call_id', 'id');
    const isError = item.status === 'failed' || failed;
    return [resultStep(sourceRef, readable(item.output ?? item.tools), { callId, isError })];
  }
  const byAgent = type === 'reasoning' || CALL.test(type);
  if (typeof item.role === 'string' && !byAgent) {
    const parts = contentParts(readable(item.content));
    return [{ sourceRef, actor: item.role, role: roleOf(item.role), parts }];
  }
  const parts = agentParts(item, type);
  if (!parts.length) return [];
  const actor = byAgent ? 'assistant' : 'system';
  return [{ sourceRef, actor, role: roleOf(actor), parts }];
}
