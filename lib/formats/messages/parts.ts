import type { StepRole } from '@/lib/core/trace/step';
import type { PartDraft } from '../format';
import { looksLikeError } from '../shared/error-flag';
import { base64Image, imagePart } from '../shared/image';
import {
  asBoolean,
  asText,
  isObject,
  objectsIn,
  optionalText,
  parseEmbedded,
  textAt,
  type Fields,
} from '../shared/values';
import { mediaPart } from './media';
import { byName, fieldReader, snakeCase, type Spelled } from './names';
import { BLOCK_FIELDS, BLOCKS, FAILED, type Block } from './spellings';

export type CallPart = Extract<PartDraft, { type: 'tool_call' }>;
type BlockFields = Spelled<typeof BLOCK_FIELDS>;

const readFields = fieldReader(BLOCK_FIELDS);
const rowOfType = byName((type) => BLOCKS.find(({ types }) => types?.test(type)));
const rowOfKey = byName((key) => BLOCKS.find(({ keys }) => keys?.test(key)));
export const saysFailed = byName((status) => FAILED.test(status) || undefined);

/** Fields that say how a block was sent, and nothing that anyone read. */
const INCIDENTAL = /^(type|index|cache_?control|thought(_?signature)?|annotations)$/i;

/** Whether a block is only its `key`. A tool's own records can have a `text` or an `image_url` too. */
function isOnly(block: Fields, key: string, types?: RegExp): boolean {
  if (types?.test(asText(block.type))) return true;
  return Object.keys(block).every(
    (own) => own === key || block[own] == null || INCIDENTAL.test(own),
  );
}

interface Known extends Block {
  type: string;
  body: Fields;
  fields: BlockFields;
}

/** The block's row in the table of spellings, with its fields. */
export function recognise(block: Fields): Known | undefined {
  const fields = readFields(block);
  const type = asText(fields.type);
  // The Vercel AI SDK's UI messages put the tool's name in the type.
  if (type.startsWith('tool-') && fields.callId && typeof block.state === 'string') {
    return { is: 'answeredCall', tool: type.slice('tool-'.length), type, body: block, fields };
  }
  const typed = rowOfType(type);
  for (const key in block) {
    const body = block[key];
    if (!isObject(body)) continue;
    const row = rowOfKey(key);
    const isHolder =
      row && (typed ? typed.is === row.is : row.is !== 'media' || isOnly(block, key));
    if (!isHolder || (typed && row.is === 'media')) continue;
    return { ...row, type: key, body, fields: { ...fields, ...readFields(body) } };
  }
  if (typed) return { ...typed, type, body: block, fields };
  if (fields.isThought === true) return { is: 'thought', type, body: block, fields };
  const isBareCall = !type && 'toolCallId' in block && !fields.output;
  return isBareCall ? { is: 'call', type, body: block, fields } : undefined;
}

function textParts(value: unknown, type: 'text' | 'thought' = 'text'): PartDraft[] {
  const text = asText(value);
  return text ? [{ type, text }] : [];
}

/** A block that the table does not know is text, an image, or else is kept as its JSON. */
function otherParts(block: Fields): PartDraft[] {
  const image = block.image_url;
  if (image && isOnly(block, 'image_url', /image|screenshot/)) {
    return [imagePart(asText(isObject(image) ? image.url : image))];
  }
  const text = block.text ?? block.refusal;
  if (typeof text === 'string' && isOnly(block, 'text', /text|refusal/)) return textParts(text);
  if (block.json != null && isOnly(block, 'json')) return textParts(block.json);
  const bytes = typeof block.data === 'string' && isOnly(block, 'data') && mediaPart(block, '');
  if (bytes && bytes.type === 'image') return [bytes];
  const { encrypted_content: _encrypted, ...readable } = block;
  return textParts(readable);
}

/** A call, nested under `function` or flat, with its arguments as text or as an object. */
export function callPart(call: unknown): CallPart {
  if (!isObject(call)) return { type: 'tool_call', name: 'unknown', arguments: asText(call) };
  return callOf(readFields(call));
}

function callOf(fields: BlockFields, tool?: string): CallPart {
  const nested = fields.nested ?? parseEmbedded(fields.value);
  const body = isObject(nested) ? readFields(nested) : fields;
  return {
    type: 'tool_call',
    name: asText(body.name ?? fields.name ?? fields.nested ?? tool) || 'unknown',
    callId: optionalText(fields.callId ?? body.callId),
    arguments: asText(body.arguments ?? body.action ?? fields.value),
  };
}

/** A tool's output can quote calls and results, which are then only its text. */
function outputParts(block: unknown): PartDraft[] {
  const known = isObject(block) ? recognise(block) : undefined;
  const isShown = !known || known.is === 'text' || known.is === 'thought' || known.is === 'media';
  return isShown ? blockParts(block, known) : textParts(block);
}

interface ResultHead {
  name?: string;
  callId?: string;
  isError?: boolean;
}

/** The text of these parts, thoughts and results included. */
export function joinedText(parts: PartDraft[]): string {
  return parts.flatMap((part) => ('text' in part ? [part.text] : [])).join('\n');
}

function resultOf(parts: PartDraft[], { name, callId, isError }: ResultHead): PartDraft[] {
  const text = joinedText(parts);
  return [
    {
      type: 'tool_result',
      name,
      callId,
      text,
      isError: (isError ?? looksLikeError(text)) || undefined,
    },
    ...parts.filter((part) => !('text' in part)),
  ];
}

/** A tool's output as one result, followed by any images that it holds. */
export function resultParts(content: unknown, result: ResultHead): PartDraft[] {
  const isBlocks = Array.isArray(content) && content.every((item) => isObject(item) && item.type);
  return resultOf(isBlocks ? content.flatMap(outputParts) : textParts(content), result);
}

/** Bedrock's blocks have no type. */
function isKeyedBlock(item: unknown): boolean {
  return isObject(item) && /^(text|json|image|document|video)$/.test(Object.keys(item).join());
}

function blockResult(fields: BlockFields, row?: Block): PartDraft[] {
  let output = fields.output ?? fields.content ?? fields.value ?? fields.text ?? fields.error;
  let failed = row?.failed ?? saysFailed(fields.status) ?? (fields.error ? true : undefined);
  if (isObject(output)) {
    // The Vercel AI SDK says what kind of value an output is.
    const kind = /^(error-)?(text|json)$|^content$/.exec(asText(output.type));
    if (kind?.[1] || output.type === 'execution-denied' || output.error_code) failed = true;
    if (kind && 'value' in output) output = output.value;
    else if (output.image_url && /screenshot/.test(asText(output.type))) output = [output];
  }
  const head = {
    name: optionalText(fields.name ?? row?.tool),
    callId: optionalText(fields.callId),
    isError: failed ?? asBoolean(fields.isError),
  };
  return Array.isArray(output) && output.every(isKeyedBlock)
    ? resultOf(output.flatMap(outputParts), head)
    : resultParts(output, head);
}

/** A result in a list that holds nothing else, so that it need not say what it is. */
export function listedResult(result: unknown): PartDraft[] {
  return isObject(result) ? blockResult(readFields(result)) : resultParts(result, {});
}

/** One block that holds a call and, once the tool has run, its result. */
export function answeredCall(block: Fields, tool?: string): PartDraft[] {
  const fields = readFields(block);
  const call = callOf(fields, tool);
  if (block.type === 'image_generation_call' && fields.output) {
    return [call, base64Image(asText(fields.output))];
  }
  const output = fields.error ?? fields.output;
  if (output == null) return [call];
  const isError = fields.error != null || saysFailed(fields.status);
  return [call, ...resultParts(output, { name: call.name, callId: call.callId, isError })];
}

function thoughtParts({ summary, content, reasoning, text, value }: BlockFields): PartDraft[] {
  const listed = [summary, content, reasoning].flatMap(objectsIn);
  if (listed.length) return listed.flatMap((one) => textParts(one.text ?? one.content, 'thought'));
  const body = [reasoning, text, content, value, summary].find((one) => one && !Array.isArray(one));
  return textParts(textAt(body, 'text') ?? body, 'thought');
}

function knownParts(known: Known): PartDraft[] | undefined {
  const { fields, body } = known;
  switch (known.is) {
    case 'nothing':
      return [];
    case 'text': {
      const text = fields.text ?? fields.content ?? fields.value;
      if (text === undefined) return undefined;
      if (fields.isThought === true) return textParts(text, 'thought');
      return Array.isArray(text) ? contentParts(text) : textParts(textAt(text, 'value') ?? text);
    }
    case 'thought':
      return thoughtParts(fields);
    case 'call':
      return [callOf(fields, known.tool)];
    case 'builtInCall':
      return answeredCall(body, known.type.replace(/_call$/, ''));
    case 'answeredCall':
      return answeredCall(body, known.tool);
    case 'result':
      return isRetryOfAnswer(known) ? textParts(fields.content) : blockResult(fields, known);
    case 'media': {
      const part = body.image_url ? undefined : mediaPart(body, snakeCase(known.type));
      return part && [part];
    }
  }
}

/** pydantic-ai asks again for a final answer in the block that it uses for a failed call. */
function isRetryOfAnswer({ role, failed, fields }: Known): boolean {
  return role === 'tool' && failed === true && !fields.name;
}

export function roleOfBlock(known: Known | undefined): StepRole | undefined {
  return known && isRetryOfAnswer(known) ? 'system' : known?.role;
}

export function blockParts(block: unknown, known: Known | undefined): PartDraft[] {
  if (!isObject(block)) return contentParts(block);
  return (known && knownParts(known)) ?? otherParts(block);
}

/** A message's content as parts. A block of an unknown type is kept as its JSON. */
export function contentParts(content: unknown): PartDraft[] {
  if (!Array.isArray(content)) return textParts(content);
  return content.flatMap((block: unknown) =>
    blockParts(block, isObject(block) ? recognise(block) : undefined),
  );
}

/** The calls in a value, or in its JSON, if it is nothing but calls. */
export function callsIn(value: unknown): CallPart[] | undefined {
  const calls = [parseEmbedded(value)].flat().map(callPart);
  return calls.length && calls.every(({ name }) => name !== 'unknown') ? calls : undefined;
}
