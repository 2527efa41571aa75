import type { MaskOrigin, Redaction, ScanKind } from '@/lib/core/release/scan';
import { sha256 } from '@/lib/formats/release/folder';
import type { Detection } from './detect';
import { isFullName } from './masker';

/** One value to mask, or a whole kind of them. It holds the value, so it stays on the server. */
export interface Mask {
  origin: MaskOrigin;
  /** The name of the kind, or the id of the value. */
  key: string;
  kind: ScanKind | null;
  /** Null for a kind, and for a picked value that has yet to be looked up. */
  value: string | null;
  /** For a kind, the ids of the values that it leaves alone. */
  keep: string[];
}

export interface Person {
  name: string;
  email: string;
}

export function valueId(value: string): string {
  return sha256(value).slice(0, 16);
}

export function valueMask(origin: MaskOrigin, kind: ScanKind | null, value: string): Mask {
  return { origin, key: valueId(value), kind, value, keep: [] };
}

/** Each mask once. Of two that are the same, the later stands, unless it lacks the value. */
export function distinctMasks(masks: Mask[]): Mask[] {
  const all = new Map<string, Mask>();
  for (const mask of masks) {
    const id = `${mask.origin} ${mask.key}`;
    if (mask.value !== null || !all.get(id)?.value) all.set(id, mask);
  }
  return [...all.values()];
}

/** The masks that stand once a lead's choices are added to those carried over. */
export function withRedaction(carried: Mask[], { kinds, hits, keep, texts }: Redaction): Mask[] {
  const kept = new Set(keep);
  return distinctMasks([
    ...carried.filter(({ origin, key }) => origin !== 'found' || !kept.has(key)),
    ...kinds.map((kind): Mask => ({ origin: 'kind', key: kind, kind, value: null, keep })),
    ...hits.map((key): Mask => ({ origin: 'picked', key, kind: null, value: null, keep: [] })),
    ...texts.map((text) => valueMask('typed', null, text)),
  ]);
}

/** A name of one word may well be an ordinary word, so the lead decides on those. */
export function memberMasks(people: Person[]): Mask[] {
  return people.flatMap(({ name, email }) => [
    valueMask('member', 'email', email),
    ...(isFullName(name) ? [valueMask('member', 'name', name.trim())] : []),
  ]);
}

export function needsScan(masks: Mask[]): boolean {
  return masks.some(({ value }) => value === null);
}

export function maskedValues(masks: Mask[]): Detection[] {
  return masks.flatMap(({ kind, value }) => (value ? [{ kind: kind ?? 'password', value }] : []));
}
