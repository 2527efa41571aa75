import type { Contract } from '@/lib/core/api/contract';
import { Refusal } from '@/lib/core/errors';

const LABEL_FIELDS = ['answer', 'draft'];

function statedOrigin(value: unknown): string | undefined {
  const origin = value && typeof value === 'object' && 'origin' in value && value.origin;
  return typeof origin === 'string' ? origin.trim().toLowerCase() : undefined;
}

/**
 * An answer or a draft is stored as its sender's. Parsing drops a field that a contract does not
 * name, so a request that says it is a model's has to be caught in the raw input.
 */
export function requirePerson(contract: Contract, raw: unknown): void {
  const fields = LABEL_FIELDS.filter((name) => name in contract.input.shape);
  if (!fields.length || 'origin' in contract.input.shape) return;
  const stated = [raw, ...fields.map((name) => (raw as Record<string, unknown>)[name])];
  if (!stated.some((value) => statedOrigin(value) === 'model')) return;
  throw new Refusal(
    'invalid',
    'This label has the origin "model". Reviews and rulings are made by people, so nothing was stored. ' +
      "To score a model's labels, give them to an evaluation as predictions.",
  );
}
