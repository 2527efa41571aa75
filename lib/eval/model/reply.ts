import { z } from 'zod';
import { parseIfJson } from '@/lib/core/json';

/** The model gave no answer that can be used. An evaluation counts it as a miss and reports it. */
export class UnusableReply extends Error {
  override readonly name = 'UnusableReply';
}

export function isUnusableReply(error: unknown): error is UnusableReply {
  return error instanceof Error && error.name === 'UnusableReply';
}

/** Some servers leave a model's thinking in the reply. The opening tag may be in the prompt. */
export function withoutThinking(reply: string): string {
  // A tag that an answer quotes is not the end of any thinking.
  const answer = reply.replace(/^\s*```\w*|```\s*$/g, '');
  if (parseIfJson(answer) !== undefined) return reply;
  return reply.replace(/^[^]*?<\/(think|thought)>|^\s*<(think|thought)>[^]*/, '').trim();
}

/** Where the object that opens at `start` ends, or the end of the text if it never does. */
function endOfObject(text: string, start: number): number {
  let depth = 0;
  for (const { 0: token, index } of text.slice(start).matchAll(/"(?:[^"\\]|\\.)*"|[{}]/g)) {
    if (token === '{') depth++;
    if (token === '}' && --depth === 0) return start + index + 1;
  }
  return text.length;
}

/** The outermost JSON objects in a text, whatever prose, braces or code fences lie around them. */
function objectsIn(text: string): unknown[] {
  const objects: unknown[] = [];
  let end = 0;
  for (const { index } of text.matchAll(/\{\s*["}]/g)) {
    if (index < end) continue;
    end = endOfObject(text, index);
    objects.push(parseIfJson(text.slice(index, end)));
  }
  return objects.filter((object) => object !== undefined);
}

/** Models write null for a field that they mean to leave out. */
export function withoutRefusedNulls(written: unknown, schema: z.ZodType): unknown {
  const parsed = schema.safeParse(written);
  if (parsed.success) return written;
  const refused = new Set(parsed.error.issues.map(({ path }) => path.join('.')));
  const prune = (value: unknown, path: string[]): unknown => {
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((item, at) => prune(item, [...path, String(at)]));
    return Object.fromEntries(
      Object.entries(value)
        .filter(([key, item]) => item !== null || !refused.has([...path, key].join('.')))
        .map(([key, item]) => [key, prune(item, [...path, key])]),
    );
  };
  return prune(written, []);
}

/** Reads the last JSON object in a reply that fits the schema. */
export function parseReply<T>(
  reply: string,
  schema: z.ZodType<T>,
): { value: T } | { problem: string } {
  const tried = objectsIn(withoutThinking(reply)).map((json) =>
    schema.safeParse(withoutRefusedNulls(json, schema)),
  );
  const parsed = tried.findLast(({ success }) => success) ?? tried.at(-1);
  if (!parsed) return { problem: 'The reply is not a JSON object.' };
  if (parsed.success) return { value: parsed.data };
  const issues = parsed.error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`);
  return { problem: `The reply does not fit the schema (${issues.slice(0, 3).join('; ')}).` };
}

/** The first field of a reply, so that a model reasons before it commits to an answer. */
export const reasonField = z.string().optional().describe('Your reasoning, in a few sentences.');

/**
 * The schema as a model is shown it. A `reason` is asked for even where a reply without one would
 * do: servers that enforce a schema put optional fields last, which is after the answer.
 */
export function replyJsonSchema(schema: z.ZodType): Record<string, unknown> {
  const { $schema: _dialect, ...shape } = z.toJSONSchema(schema, { io: 'input' });
  if (!shape.properties?.reason) return shape;
  const { reason, ...others } = shape.properties;
  const required = [...new Set(['reason', ...(shape.required ?? [])])];
  return { ...shape, properties: { reason, ...others }, required };
}
