import type { ReactNode } from 'react';
import { useReader } from '@/components/trace/store/state';
import { Button, Kbd } from '@/components/ui/button';
import { Choice, type Option } from '@/components/ui/choice';
import type { Finding } from '@/lib/core/labels/finding';
import { RemoveButton, StepLink, type ListRow } from './form-parts';

export const LINK_NAMES = {
  spread: 'Spread to',
  impact: 'Final impact at',
  recovery: 'Recovered at',
};
export type LinkKind = keyof typeof LINK_NAMES;
export const LINK_KINDS = Object.keys(LINK_NAMES) as LinkKind[];

export const SEVERITIES: Option<NonNullable<Finding['severity']>>[] = [
  { value: 'minor', label: 'Minor' },
  { value: 'critical', label: 'Critical' },
];

/** An error either reaches the outcome or is recovered from, so each of those clears the other. */
export function linked(finding: Finding, kind: LinkKind, step: number): Partial<Finding> {
  if (kind === 'impact') return { impactAt: step, recoveredAt: undefined };
  if (kind === 'recovery') return { recoveredAt: step, impactAt: undefined };
  return { spreadTo: [...new Set([...(finding.spreadTo ?? []), step])].sort((a, b) => a - b) };
}

export function FindingLifecycle({ item, change }: ListRow<Finding>): ReactNode {
  const current = useReader((state) => state.current);
  const { spreadTo = [], impactAt, recoveredAt } = item;
  const links: [LinkKind, number | undefined, Partial<Finding>][] = [
    ...spreadTo.map((step): [LinkKind, number, Partial<Finding>] => [
      'spread',
      step,
      { spreadTo: spreadTo.filter((other) => other !== step) },
    ]),
    ['impact', impactAt, { impactAt: undefined }],
    ['recovery', recoveredAt, { recoveredAt: undefined }],
  ];
  return (
    <>
      <div className="flex items-center gap-2 text-xs text-muted">
        Severity <Kbd>*</Kbd>
        <Choice
          label="Severity"
          className="flex flex-1 text-ink"
          value={item.severity}
          onChange={(severity) => change({ severity })}
          options={SEVERITIES}
        />
      </div>
      <div className="flex flex-wrap gap-x-2 text-xs empty:hidden">
        {links.map(
          ([kind, step, without]) =>
            step && (
              <span key={`${kind} ${step}`} className="flex items-center gap-1">
                {LINK_NAMES[kind]} <StepLink step={step}>step {step}</StepLink>
                <RemoveButton what={`the link to step ${step}`} onClick={() => change(without)} />
              </span>
            ),
        )}
      </div>
      {current > item.step ? (
        <div className="flex flex-wrap gap-1">
          {LINK_KINDS.map((kind) => (
            <Button key={kind} size="sm" onClick={() => change(linked(item, kind, current))}>
              {LINK_NAMES[kind]} {current}
            </Button>
          ))}
        </div>
      ) : (
        <p className="text-xs text-muted">Go to a later step to link where it spread or ended.</p>
      )}
    </>
  );
}
