import type { Origin } from '../labels/label';

/** A reviewer's stable id: a member, a data set, or one annotator within a data set. */
export function reviewerKey(
  reviewer: { userId: string } | { origin: Origin; source: string; annotator?: string },
): string {
  if ('userId' in reviewer) return `user:${reviewer.userId}`;
  const names = [reviewer.source, reviewer.annotator].filter((name) => name !== undefined);
  return `${reviewer.origin}:${names.map((name) => name.replace(/[\\/]/g, '\\$&')).join('/')}`;
}

export function isMemberKey(key: string): boolean {
  return key.startsWith('user:');
}

/** The name, as it was given, in the key of a reviewer who is not a member. */
export function nameInKey(key: string): string {
  return key.replace(/^\w+:/, '').replace(/\\(.)/g, '$1');
}

/** A name without what varies between two typings of it: case, spacing and invisible characters. */
export function foldName(name: string): string {
  return name
    .normalize('NFKC')
    .toUpperCase()
    .toLowerCase()
    .replace(/\p{Cf}/gu, '')
    .trim()
    .replace(/[\s_-]+/g, ' ');
}

/** Equal for keys that spell one reviewer differently. Stored keys keep their first spelling. */
export function reviewerIdentity(key: string): string {
  return foldName(key).replace(/ ?([:/]) ?/g, '$1');
}
