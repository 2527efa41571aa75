import { z } from 'zod';

/** The model gave no answer that can be used. An evaluation counts it as a miss and reports it. */
export class UnusableReply extends Error {
  override readonly name = 'UnusableReply';
}

export function isUnusableReply(error: unknown): error is UnusableReply {
  return error instanceof Error && error.name === 'UnusableReply';
}

/** Reads the JSON object in a reply. Local models often put reasoning or a code fence around it. */
export function parseReply<T>(
  reply: string,
  schema: z.ZodType<T>,
): { value: T } | { problem: string } {
  const answer = reply.trimStart().startsWith('{') ? reply : (reply.split('</think>').at(-1) ?? '');
  let json: unknown;
  try {
    json = JSON.parse(answer.slice(answer.indexOf('{'), answer.lastIndexOf('}') + 1));
  } catch {
    return { problem: 'The reply is not a JSON object.' };
  }
  const parsed = schema.safeParse(json);
  if (parsed.success) return { value: parsed.data };
  const issues = parsed.error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`);
  return { problem: `The reply does not fit the schema (${issues.slice(0, 3).join('; ')}).` };
}

export function replyJsonSchema(schema: z.ZodType): Record<string, unknown> {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io: 'input' });
  return rest;
}
