/** Interpolates linearly between the ranks of an ascending list, as NumPy and R do by default. */
export function quantile(sorted: ArrayLike<number>, fraction: number): number | null {
  const rank = (sorted.length - 1) * fraction;
  const below = sorted[Math.floor(rank)];
  const above = sorted[Math.ceil(rank)];
  if (below === undefined || above === undefined) return null;
  return below + (above - below) * (rank - Math.floor(rank));
}
