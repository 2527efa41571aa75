import type { ReactNode } from 'react';
import { Badge, type Tone } from '@/components/ui/status';
import { formatCount } from '@/lib/core/format';
import type { Tally } from '@/lib/core/replay/effect';
import { VERDICT_NAMES, type LabelVerdict } from '@/lib/core/replay/tried-steps';

const TONES: Partial<Record<LabelVerdict, Tone>> = { confirmed: 'ok', not_confirmed: 'warn' };

export function VerdictBadge({ verdict }: { verdict: LabelVerdict }): ReactNode {
  return <Badge tone={TONES[verdict]}>{VERDICT_NAMES[verdict]}</Badge>;
}

export function tallyText({ succeeded, reruns }: Tally): string {
  return reruns ? `${formatCount(succeeded)} of ${formatCount(reruns)}` : '';
}
