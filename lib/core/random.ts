/** A number in [0, 1), like `Math.random`, from a repeatable sequence. */
export type Random = () => number;

/** FNV-1a with a final avalanche, so that similar texts land far apart. */
export function hash32(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 0;
}

/** A fixed number in [0, 1) for a key: a draw that stays the same as other keys come and go. */
export function stableFraction(key: string): number {
  return hash32(key) / 2 ** 32;
}

const STRIDE = 0x6d2b79f5;

/**
 * Mulberry32. Published samples, splits and intervals depend on this exact sequence, so it is
 * fixed here and not left to a dependency's version.
 */
function fractionAt(state: number): number {
  let mixed = Math.imul(state ^ (state >>> 15), state | 1);
  mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
  return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
}

export function seededRandom(seed: number | string): Random {
  let state = hash32(String(seed));
  return () => fractionAt((state = (state + STRIDE) | 0));
}

/** The same sequence, an array at a time, which is several times faster for millions of draws. */
export function seededFill(seed: number | string): (into: Float64Array, count: number) => void {
  let state = hash32(String(seed)) | 0;
  return (into, count) => {
    let at = state;
    for (let i = 0; i < count; i++) into[i] = fractionAt((at = (at + STRIDE) | 0));
    state = at;
  };
}

export function shuffled<T>(items: readonly T[], random: Random): T[] {
  return items
    .map((item) => ({ item, key: random() }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);
}
