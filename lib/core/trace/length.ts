export const LENGTH_BANDS = ['short', 'medium', 'long'] as const;
export type LengthBand = (typeof LENGTH_BANDS)[number];

/** The most steps in a short and in a medium run. */
export const LENGTH_LIMITS = { short: 20, medium: 50 } as const;

export function lengthBand(stepCount: number): LengthBand {
  if (stepCount <= LENGTH_LIMITS.short) return 'short';
  return stepCount <= LENGTH_LIMITS.medium ? 'medium' : 'long';
}

export const LENGTH_NAMES: Record<string, string> = {
  short: `Up to ${LENGTH_LIMITS.short} steps`,
  medium: `${LENGTH_LIMITS.short + 1} to ${LENGTH_LIMITS.medium} steps`,
  long: `Over ${LENGTH_LIMITS.medium} steps`,
};
