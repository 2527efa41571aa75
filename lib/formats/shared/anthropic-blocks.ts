import type { PartDraft, StepDraft } from '../format';
import { callPart, contentParts, resultParts, roleOf } from './chat';
import { mediaNote } from './transcript';
import { asBoolean, asText, at, isObject, optionalText, textAt, type Fields } from './values';

/** Server and MCP tools have block types of their own, such as `web_search_tool_result`. */
const CALL = /(?:^|_)tool_use$/;
const RESULT = /(?:^|_)tool_result$/;

export function isAnthropicBlock(block: Fields): boolean {
  const type = asText(block.type);
  return CALL.test(type) || RESULT.test(type) || type.endsWith('thinking');
}

/** Replaces what only the API can read: a PDF's bytes and encrypted search results. */
function readable(block: unknown): unknown {
  if (!isObject(block)) return block;
  if (block.type === 'document' && at(block, 'source.type') === 'base64') {
    const text = mediaNote('document', textAt(block, 'title', 'source.media_type'));
    return { type: 'text', text };
  }
  const { encrypted_content: _encrypted, ...rest } = block;
  return rest;
}

function blockParts(block: unknown): PartDraft[] {
  if (!isObject(block)) return contentParts(block);
  const type = asText(block.type);
  if (type === 'redacted_thinking') return [];
  if (CALL.test(type)) return [callPart(block)];
  if (!RESULT.test(type)) return contentParts([readable(block)]);
  const { content } = block;
  return resultParts(Array.isArray(content) ? content.map(readable) : content, {
    callId: optionalText(block.tool_use_id),
    isError: textAt(content, 'error_code') ? true : asBoolean(block.is_error),
  });
}

/** Results arrive in a user message, but they are the tools' step. */
export function anthropicStep(speaker: string, content: unknown, sourceRef: string): StepDraft {
  const parts = [content].flat().flatMap(blockParts);
  const role = roleOf(speaker);
  return role === 'user' && parts.some((part) => part.type === 'tool_result')
    ? { sourceRef, actor: 'tool', role: 'tool', parts }
    : { sourceRef, actor: speaker, role, parts };
}
