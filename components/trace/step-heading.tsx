import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Step } from '@/lib/core/trace/step';
import { Badge } from '../ui/badge';
import type { Mark } from './annotations';

export function ActorName({ name, colour }: { name: string; colour?: string }): ReactNode {
  return (
    <span className="min-w-0 truncate font-semibold" style={{ color: colour }} title={name}>
      {name}
    </span>
  );
}

export function MarkBadges({
  marks = [],
  step,
  tight,
}: {
  marks?: readonly Mark[];
  step: number;
  /** There is room for one label, so several give only whose they are. */
  tight?: boolean;
}): ReactNode {
  const own = marks.filter((mark) => mark.step === step);
  return own.map(({ label, tone }, index) => (
    <Badge key={index} tone={tone} title={label} className="min-w-6 py-0!">
      <span className="truncate">{tight && own.length > 1 ? label.split(/[:,]/)[0] : label}</span>
    </Badge>
  ));
}

/** Who acted, whether it went wrong, and what is marked on the step. */
export function StepHeading({
  step,
  colour,
  marks,
}: {
  step: Pick<Step, 'number' | 'actor' | 'error'>;
  colour?: string;
  marks?: readonly Mark[];
}): ReactNode {
  return (
    <>
      <ActorName name={step.actor} colour={colour} />
      {step.error && (
        <Badge tone="danger" className="py-0!">
          <CircleAlert />
          Error
        </Badge>
      )}
      <MarkBadges marks={marks} step={step.number} />
    </>
  );
}
