import type { PartDraft } from '../format';
import { resultParts } from '../shared/chat';
import { type Fields } from '../shared/fields';
import { asBoolean, asText, isObject, parseEmbedded } from '../shared/values';
import type { CallPart, Span } from './span';

/** The call as the tool span records it, without the wrappers of Python's decorators. */
export function spanCall(span: Span): CallPart {
  const input = parseEmbedded(span.input);
  const { args, kwargs } = isObject(input) ? input : { args: undefined, kwargs: undefined };
  const isWrapped = Array.isArray(args) && isObject(kwargs);
  return {
    type: 'tool_call',
    name: span.toolName ?? span.name.replace(/^(execute_tool|running tool:) /, ''),
    callId: span.callId,
    arguments: asText(isWrapped ? { ...(args.length > 0 && { args }), ...kwargs } : span.input),
  };
}

/** The result, out of a LangChain tool message or an MCP reply where it is in one. */
export function spanResult(span: Span, call: CallPart): PartDraft[] {
  const parsed = parseEmbedded(span.output);
  const outer =
    isObject(parsed) && Object.keys(parsed).join() === 'output' ? parsed.output : parsed;
  const inner = isObject(outer) ? (outer.kwargs ?? outer.data ?? outer) : undefined;
  const isMcp = (value: Fields): boolean =>
    Array.isArray(value.content) &&
    Object.keys(value).every((key) => /^(content|is_?error)$/i.test(key));
  const message = isObject(inner) && ('tool_call_id' in inner || isMcp(inner)) ? inner : undefined;
  const output = message ? message.content : outer === parsed ? span.output : outer;
  const failed =
    span.error !== undefined || message?.status === 'error' || asBoolean(message?.isError);
  const content = span.error ? [asText(output), span.error].filter(Boolean).join('\n') : output;
  return resultParts(content, {
    name: call.name,
    callId: call.callId,
    isError: failed || undefined,
  });
}
