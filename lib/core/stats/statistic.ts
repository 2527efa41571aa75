import { z } from 'zod';
import { formatCount, formatDuration, formatPercent } from '../format';

/** A figure with its 95% interval and the number of items behind it. */
export const statisticSchema = z.object({
  /** Null when the figure is undefined; `reason` then says why. */
  value: z.number().nullable(),
  /** The bounds are null when the value is, or when a single item leaves nothing to resample. */
  low: z.number().nullable(),
  high: z.number().nullable(),
  n: z.number().int().min(0),
  reason: z.string().optional(),
});
export type Statistic = z.infer<typeof statisticSchema>;

export function undefinedStatistic(reason: string, n = 0): Statistic {
  return { value: null, low: null, high: null, n, reason };
}

const STYLES = {
  percent: (value: number) => formatPercent(value, 1),
  decimal: (value: number) => value.toFixed(3),
  count: (value: number) => formatCount(Math.round(value)),
  amount: (value: number) =>
    value.toLocaleString(
      'en-US',
      value < 100 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 },
    ),
  steps: (value: number) => value.toFixed(1),
  seconds: (value: number) =>
    value < 60 || value >= 3600
      ? formatDuration(value * 1000)
      : `${Math.floor(Math.round(value) / 60)} min ${Math.round(value) % 60} s`,
};
export type NamedStyle = keyof typeof STYLES;

/** A style by name, or any function from a number to its text. */
export type NumberStyle = NamedStyle | ((value: number) => string);

/** No value is a dash, so the caller must say what is missing. */
export function formatValue(value: number | null, style: NumberStyle = 'decimal'): string {
  if (value === null) return '-';
  const text = (typeof style === 'function' ? style : STYLES[style])(value);
  // A tiny negative number rounds to "-0.000".
  return text.replace(/^-(?=[0.]+%?$)/, '');
}

export function whatIsMissing({ reason }: Statistic): string {
  return reason ?? 'there is nothing to count';
}

/** "22.7% to 50.0%", or null when there is no interval. */
export function formatInterval({ low, high }: Statistic, style?: NumberStyle): string | null {
  if (low === null || high === null) return null;
  return `${formatValue(low, style)} to ${formatValue(high, style)}`;
}

/** "36.4% (22.7% to 50.0%, n = 44)" or, with no value, what is missing: "there are no pairs". */
export function formatStatistic(statistic: Statistic, style?: NumberStyle): string {
  if (statistic.value === null) return whatIsMissing(statistic);
  const interval = formatInterval(statistic, style) ?? 'no interval';
  return `${formatValue(statistic.value, style)} (${interval}, n = ${formatCount(statistic.n)})`;
}
