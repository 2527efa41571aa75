import type { Scalar } from '@/lib/core/constraints/language';

export const MOST_VALUES = 1000;

function children(node: unknown, key: string): unknown[] {
  if (typeof node !== 'object' || node === null) return [];
  if (key === '*') return Object.values(node);
  if (Array.isArray(node) && !/^\d+$/.test(key)) return [];
  return Object.hasOwn(node, key) ? [Reflect.get(node, key)] : [];
}

function isScalar(node: unknown): node is Scalar {
  return ['string', 'number', 'boolean'].includes(typeof node);
}

/** The scalars at a dotted path. A list at the end gives its items; too many count as unknown. */
export function scalarsAt(data: unknown, path: string): Scalar[] {
  let nodes = [data];
  for (const key of path.split('.').filter(Boolean))
    nodes = nodes.flatMap((node) => children(node, key));
  const found = nodes.flat().filter(isScalar);
  return found.length > MOST_VALUES ? [] : found;
}
