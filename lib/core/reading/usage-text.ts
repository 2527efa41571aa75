import { formatCount, formatDuration } from '../format';
import type { Usage } from '../trace/step';

function duration(seconds: number): string {
  if (seconds < 0.9995) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 59.5) return `${Number(seconds.toFixed(seconds < 10 ? 1 : 0))} s`;
  const whole = Math.round(seconds);
  return whole < 3600
    ? `${Math.floor(whole / 60)} min ${whole % 60} s`
    : formatDuration(whole * 1000);
}

/** Cents would show most steps as free. */
function dollars(cost: number): string {
  return `$${cost >= 0.1 || cost === 0 ? cost.toFixed(2) : Number(cost.toPrecision(2)).toLocaleString('en-US', { maximumSignificantDigits: 2 })}`;
}

/** What a step took, in a few words, and in full for a tooltip. */
export function usageText(usage: Usage): { brief: string; full: string } {
  const { startedAt, seconds, inputTokens, outputTokens, cost } = usage;
  const given = <T>(value: T | undefined, text: (value: T) => string): string[] =>
    value === undefined ? [] : [text(value)];
  const figures = [
    ...given(seconds, duration),
    ...given(inputTokens, (count) => `${formatCount(count)} in`),
    ...given(outputTokens, (count) => `${formatCount(count)} out`),
    ...given(cost, dollars),
  ];
  return {
    brief: (figures.length ? figures : given(startedAt, (time) => time.slice(11, 19))).join(' · '),
    full: [
      ...given(startedAt, (time) => `Started ${time.slice(0, 10)} ${time.slice(11, 19)} UTC`),
      ...given(seconds, (taken) => `Took ${duration(taken)}`),
      ...given(inputTokens, (count) => `Input tokens: ${formatCount(count)}`),
      ...given(outputTokens, (count) => `Output tokens: ${formatCount(count)}`),
      ...given(cost, (paid) => `Cost ${dollars(paid)}`),
    ].join('\n'),
  };
}
