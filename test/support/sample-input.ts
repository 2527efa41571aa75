import { z } from 'zod';
import type { Contract } from '@/lib/core/api/contract';
import { isRefusal } from '@/lib/core/errors';
import type { Actor } from '@/lib/server/platform/context';
import type { Operation } from '@/lib/server/platform/operation';

type Schema = z.core.JSONSchema.JSONSchema;
type Known = Record<string, unknown>;

function sample(schema: Schema, known: Known): unknown {
  const [variant] = schema.anyOf ?? schema.oneOf ?? [];
  if (variant) return sample(variant, known);
  if (schema.const !== undefined) return schema.const;
  if (schema.enum) return schema.enum[0];
  const type = Array.isArray(schema.type) ? schema.type[0] : schema.type;
  if (type === 'string') return 'sample'.padEnd(schema.minLength ?? 0, 'x');
  if (type === 'number' || type === 'integer') return Math.max(schema.minimum ?? 1, 1);
  if (type === 'boolean') return false;
  if (type === 'array') {
    return Array.from({ length: schema.minItems ?? 0 }, () =>
      sample(schema.items as Schema, known),
    );
  }
  const field = (name: string) => known[name] ?? sample(schema.properties![name] as Schema, known);
  return Object.fromEntries((schema.required ?? []).map((name) => [name, field(name)]));
}

/** The smallest input that a contract accepts, with `known` values for the fields that it names. */
export function sampleInput(contract: Contract, known: Known) {
  return sample(z.toJSONSchema(contract.input, { io: 'input' }), known) as Record<string, unknown>;
}

export const isRead = ({ contract }: Operation) => contract.route.startsWith('GET ');

/** Calls any operation. Gives its refusal's code, or "ok", and everything it said as text. */
export async function attempt(operation: Operation, actor: Actor, known: Known, more: Known = {}) {
  const input = operation.contract.input.parse({
    ...sampleInput(operation.contract, known),
    ...more,
  });
  try {
    const output = (await operation(actor, input, new Blob(['{}']).stream())) as {
      body?: AsyncIterable<Uint8Array | string>;
    };
    let file = '';
    for await (const chunk of output.body ?? []) file += Buffer.from(chunk).toString();
    return { code: 'ok', text: JSON.stringify({ ...output, body: file }) };
  } catch (error) {
    if (!isRefusal(error)) throw new Error(`${operation.contract.id} crashed`, { cause: error });
    return { code: error.code, text: JSON.stringify([error.message, error.details]) };
  }
}
