import type { Contract } from '@/lib/core/api/contract';
import { Refusal } from '@/lib/core/errors';

export const API_ROOT = '/api/v1';

function decode(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    throw new Refusal('invalid', 'The path has a malformed percent escape.');
  }
}

const patterns = new Map<string, string[]>();

/** A route as its method, then its path's segments. Every request is tried against every route. */
function patternOf(route: string): string[] {
  const pattern = patterns.get(route) ?? route.split(/ ?\//);
  patterns.set(route, pattern);
  return pattern;
}

const isName = (part: string): boolean => part.startsWith('{');

function fits(pattern: string[], asked: string[]): boolean {
  return (
    pattern.length === asked.length &&
    pattern.every((part, at) => part === asked[at] || isName(part))
  );
}

function bind(pattern: string[], asked: string[]): Map<string, string> {
  const params = new Map<string, string>();
  for (const [at, part] of pattern.entries()) {
    if (isName(part)) params.set(part.slice(1, -1), decode(asked[at] ?? ''));
  }
  return params;
}

/** The operation for a request. A literal segment wins over a `{name}`. */
export function matchRoute<T extends { contract: Contract }>(
  operations: T[],
  method: string,
  pathname: string,
): { operation: T; params: Map<string, string> } {
  const asked = [method, ...pathname.slice(API_ROOT.length + 1).split('/')];
  const [best] = operations
    .filter(({ contract }) => fits(patternOf(contract.route), asked))
    .map((operation) => ({ operation, params: bind(patternOf(operation.contract.route), asked) }))
    .sort((a, b) => a.params.size - b.params.size);
  if (!best) throw new Refusal('not_found', `There is no operation ${method} ${pathname}.`);
  return best;
}
