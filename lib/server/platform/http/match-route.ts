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

function bind(route: string, method: string, segments: string[]): Map<string, string> | null {
  const [routeMethod, path = ''] = route.split(' ');
  const pattern = path.split('/');
  if (routeMethod !== method || pattern.length !== segments.length) return null;
  const params = new Map<string, string>();
  for (const [index, expected] of pattern.entries()) {
    const segment = segments[index] ?? '';
    if (expected.startsWith('{')) params.set(expected.slice(1, -1), decode(segment));
    else if (expected !== segment) return null;
  }
  return params;
}

/** The operation for a request. A literal segment wins over a `{name}`. */
export function matchRoute<T extends { contract: Contract }>(
  operations: T[],
  method: string,
  pathname: string,
): { operation: T; params: Map<string, string> } {
  const segments = pathname.slice(API_ROOT.length).split('/');
  const [best] = operations
    .flatMap((operation) => {
      const params = bind(operation.contract.route, method, segments);
      return params ? [{ operation, params }] : [];
    })
    .sort((a, b) => a.params.size - b.params.size);
  if (!best) throw new Refusal('not_found', `There is no operation ${method} ${pathname}.`);
  return best;
}
