import { seededFill } from '../random';
import { drawBinomial } from './binomial';

/** About how many single draws cost as much as one binomial draw. */
const BINOMIAL_COST = 16;

/**
 * Draws with replacement from a sample in which kind `i` occurs `counts[i]` times, and returns how
 * often each kind was drawn, in an array that the next call reuses. Common kinds take their share
 * through a chain of binomials and the rest is drawn item by item, which gives the same multinomial
 * law at a fraction of the cost.
 */
export function resampler(counts: readonly number[], seed: number | string): () => Int32Array {
  const common = counts.flatMap((count, kind) => (count >= BINOMIAL_COST ? [kind] : []));
  const rare = Int32Array.from(
    counts.flatMap((count, kind) => (count < BINOMIAL_COST ? Array<number>(count).fill(kind) : [])),
  );
  const size = counts.reduce((sum, count) => sum + count, 0);
  const drawn = new Int32Array(counts.length);
  const uniforms = new Float64Array(size);
  const fill = seededFill(seed);

  return () => {
    drawn.fill(0);
    fill(uniforms, common.length);
    let draws = size;
    let pool = size;
    for (let i = 0; i < common.length; i++) {
      const kind = common[i] ?? 0;
      const count = counts[kind] ?? 0;
      draws -= drawn[kind] = drawBinomial(draws, count / pool, uniforms[i] ?? 0);
      pool -= count;
    }
    fill(uniforms, draws);
    drawEach(rare, uniforms, draws, drawn);
    return drawn;
  };
}

function drawEach(
  items: Int32Array,
  uniforms: Float64Array,
  draws: number,
  drawn: Int32Array,
): void {
  const size = items.length;
  for (let i = 0; i < draws; i++) {
    const kind = items[((uniforms[i] ?? 0) * size) | 0] ?? 0;
    drawn[kind] = (drawn[kind] ?? 0) + 1;
  }
}
