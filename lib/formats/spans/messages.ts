import type { StepRole } from '@/lib/core/trace/step';
import type { PartDraft } from '../format';
import { callPart, contentParts, resultParts, roleOf } from '../shared/chat';
import { base64Image, imagePart } from '../shared/image';
import {
  asBoolean,
  asText,
  isObject,
  optionalText,
  parseEmbedded,
  type Fields,
} from '../shared/values';
import type { Message } from './span';

const CALL = /^(tool[_-]call|function_call|custom_tool_call|tool_use|invalid_tool_call)$/;
const RESULT = /^(tool[_-]result|tool_call_response|(function|custom_tool)_call_output)$/;
const LANGCHAIN_ROLE = /^(human|ai|system|tool|function)(message(chunk)?)?$/i;
/** Where requests and responses keep their messages, most specific first. */
const HOLDERS = ['messages', 'contents', 'choices', 'generations', 'message', 'new_message'];

function callId(block: Fields): string | undefined {
  return optionalText(
    block.call_id ??
      block.tool_call_id ??
      block.tool_use_id ??
      block.toolCallId ??
      block.toolUseId ??
      block.id,
  );
}

function call(block: Fields): PartDraft {
  return { ...callPart({ name: block.toolName, ...block }), callId: callId(block) };
}

function result(block: Fields): PartDraft[] {
  const failed = block.status === 'error' ? true : asBoolean(block.is_error ?? block.isError);
  return resultParts(block.response ?? block.result ?? block.output ?? block.content, {
    name: optionalText(block.name ?? block.toolName),
    callId: callId(block),
    isError: failed,
  });
}

function isCall(block: Fields): boolean {
  return CALL.test(asText(block.type)) || ('toolCallId' in block && !block.type);
}

/** A block of GenAI, Gemini, Bedrock or the Vercel AI SDK. The chat reader knows the others. */
function blockParts(block: unknown): PartDraft[] {
  if (!isObject(block)) return contentParts(block);
  const type = asText(block.type);
  const asked = block.function_call ?? block.functionCall ?? block.toolUse;
  const answered = block.function_response ?? block.functionResponse ?? block.toolResult;
  const inline = block.inline_data ?? block.inlineData;
  if (isObject(asked)) return [call(asked)];
  if (isObject(answered)) return result(answered);
  if (RESULT.test(type)) return result(block);
  if (isCall(block)) return [call(block)];
  if (isObject(inline)) return [base64Image(asText(inline.data))];
  if (type === 'blob' && block.modality === 'image') return [base64Image(asText(block.content))];
  if (type === 'uri' && block.modality === 'image') return [imagePart(asText(block.uri))];
  if (type === 'image' && block.image) {
    // OpenInference nests the address as image.image.url.
    const image = isObject(block.image) ? (block.image.image ?? block.image) : block.image;
    return [imagePart(asText(isObject(image) ? image.url : image))];
  }
  if (type === 'reasoning' || block.thought === true) {
    const body = block.content ?? block.text ?? block.reasoning ?? block.summary;
    return contentParts(body).map((part) =>
      part.type === 'text' ? { ...part, type: 'thought' } : part,
    );
  }
  return contentParts(type === 'text' && 'content' in block ? block.content : [block]);
}

/** LangChain serialises a message as a constructor call, or as a type beside its data. */
function unwrapped(message: Fields): Fields {
  const { kwargs, data, id, type } = message;
  if (isObject(kwargs) && Array.isArray(id)) return { type: id.at(-1), ...kwargs };
  return isObject(data) && LANGCHAIN_ROLE.test(asText(type)) ? { type, ...data } : message;
}

function speaker(message: Fields): string | undefined {
  return optionalText(message.role) ?? LANGCHAIN_ROLE.exec(asText(message.type))?.[1];
}

function listed(value: unknown): unknown[] {
  return [parseEmbedded(value) ?? []].flat();
}

/** Content that is JSON is a list of blocks only if it looks like one; otherwise it is text. */
function blocksOf(content: unknown): unknown[] {
  const parsed = parseEmbedded(content);
  const isBlock = (item: unknown): boolean =>
    isObject(item) &&
    (/^(text|image|tool)/.test(asText(item.type)) ||
      /^(text|toolUse|toolResult)$/.test(Object.keys(item).join()));
  const isBlocks = Array.isArray(parsed) && parsed.length > 0 && parsed.every(isBlock);
  return isBlocks ? parsed : [content ?? []].flat();
}

function readMessage(message: Fields, role: StepRole): Message {
  const content = message.parts ?? message.contents ?? message.content ?? message.text;
  const parts = blocksOf(content).flatMap(blockParts);
  const isResult = (part: PartDraft): boolean => part.type === 'tool_result';
  if (role === 'tool' && !parts.some(isResult)) {
    const body = message.parts ? parts : content;
    return { role, parts: result({ ...message, id: undefined, content: body }) };
  }
  const extra = isObject(message.additional_kwargs) ? message.additional_kwargs : {};
  const own = [...listed(message.tool_calls), ...listed(message.invalid_tool_calls)];
  const calls = (own.length ? own : listed(extra.tool_calls ?? message.function_call))
    .filter(isObject)
    .map(call);
  const ids = new Set(parts.map((part) => part.type === 'tool_call' && part.callId));
  const thought = optionalText(message.reasoning_content ?? extra.reasoning_content);
  return {
    role: parts.length && parts.every(isResult) ? 'tool' : role,
    parts: [
      ...(thought ? [{ type: 'thought' as const, text: thought }] : []),
      ...parts,
      ...contentParts(message.refusal),
      // LangChain lists an Anthropic call both as a block and in tool_calls.
      ...calls.filter((part) => !('callId' in part && part.callId && ids.has(part.callId))),
    ],
  };
}

function heldMessages(holder: Fields, role: StepRole): Message[] {
  const config = isObject(holder.config) ? holder.config : holder;
  const system = holder.system ?? holder.instructions ?? config.system_instruction;
  const instructions = role === 'agent' ? [] : systemMessages(system);
  const keys = role === 'agent' ? ['output', 'completion', 'text'] : ['input', 'prompt', 'prompts'];
  const key = [...HOLDERS, ...keys].find((name) => holder[name]);
  if (key) return [...instructions, ...messagesOf(holder[key], role)];
  if (isObject(holder.content)) return messagesOf(holder.content, role);
  return Array.isArray(holder.content) ? [readMessage(holder, role)] : instructions;
}

export function systemMessages(instructions: unknown): Message[] {
  const content = isObject(instructions) ? instructions.parts : instructions;
  const parts = blocksOf(content).flatMap(blockParts);
  return parts.length ? [{ role: 'system', parts }] : [];
}

/**
 * The messages in a request, a response or a list, in any provider's shape. Bare text is spoken
 * by `role`. Settings beside the messages, which can hold keys, are never read.
 */
export function messagesOf(value: unknown, role: StepRole): Message[] {
  const parsed = parseEmbedded(value);
  if (parsed == null || parsed === '') return [];
  if (Array.isArray(parsed)) return parsed.flatMap((item) => messagesOf(item, role));
  if (!isObject(parsed)) return [{ role, parts: contentParts(parsed) }];
  const message = unwrapped(parsed);
  const name = speaker(message);
  // Langfuse lists a LangChain call's tool schemas among its messages.
  if (name === 'tool' && isObject(message.content) && 'function' in message.content) return [];
  if (name) return [readMessage(message, name === 'tool-response' ? 'tool' : roleOf(name))];
  if (RESULT.test(asText(message.type))) return [{ role: 'tool', parts: result(message) }];
  if (isCall(message) || message.type === 'reasoning') {
    return [{ role: 'agent', parts: blockParts(message) }];
  }
  return heldMessages(message, role);
}
