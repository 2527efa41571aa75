import clsx from 'clsx';
import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/status';
import { usageText } from '@/lib/core/reading/usage-text';
import type { Step } from '@/lib/core/trace/step';
import type { Mark } from './annotations';

const ROLE_COLOURS = { system: 'faint', user: 'actor-3', tool: 'actor-2' };
const AGENT_COLOURS = ['actor-1', 'actor-4', 'actor-5', 'actor-6', 'actor-8', 'actor-7'];

/** CSS colours by actor. Users and tools look alike in every run; agents take turns. */
export function actorColours(steps: Iterable<Pick<Step, 'actor' | 'role'>>): Map<string, string> {
  const colours = new Map<string, string>();
  let agents = 0;
  for (const { actor, role } of steps) {
    if (colours.has(actor)) continue;
    const name =
      role === 'agent' ? AGENT_COLOURS[agents++ % AGENT_COLOURS.length] : ROLE_COLOURS[role];
    colours.set(actor, `var(--color-${name})`);
  }
  return colours;
}

export function ActorName({ name, colour }: { name: string; colour?: string }): ReactNode {
  return (
    <span className="min-w-0 truncate font-semibold" style={{ color: colour }} title={name}>
      {name}
    </span>
  );
}

interface MarkBadgesProps {
  marks?: readonly Mark[];
  step: number;
  /** There is room for one label, so several are shortened. */
  tight?: boolean;
}

/** Marks that would look alike once shortened share one badge. */
function shortened(marks: Mark[]): Mark[] {
  const badges = new Map<string, Mark>();
  for (const mark of marks) {
    const short = mark.short ?? mark.label.split(/[:,]/)[0];
    const key = `${mark.tone} ${short}`;
    const label = [badges.get(key)?.label, mark.label].filter(Boolean).join('; ');
    badges.set(key, { ...mark, short, label });
  }
  return [...badges.values()];
}

export function MarkBadges({ marks = [], step, tight }: MarkBadgesProps): ReactNode {
  const own = marks.filter((mark) => mark.step === step);
  const shortens = tight && own.length > 1;
  return (shortens ? shortened(own) : own).map(({ label, short, tone }, index) => (
    <Badge
      key={index}
      tone={tone}
      title={label}
      className={clsx('min-w-6 py-0!', tone === 'neutral' && 'shrink-100')}
    >
      <span className="truncate">{shortens ? short : label}</span>
    </Badge>
  ));
}

/** A step's time, tokens and cost. It is the first thing to give way in a crowded header. */
export function StepUsage({ usage }: Pick<Step, 'usage'>): ReactNode {
  if (!usage) return null;
  const { brief, full } = usageText(usage);
  return (
    <span
      className="max-w-fit min-w-0 flex-1 basis-0 truncate text-xs text-faint tabular-nums"
      title={full}
    >
      {brief}
    </span>
  );
}

interface StepHeadingProps {
  step: Pick<Step, 'number' | 'actor' | 'error'>;
  colour?: string;
  marks?: readonly Mark[];
}

/** Who acted, whether it went wrong, and what is marked on the step. */
export function StepHeading({ step, colour, marks }: StepHeadingProps): ReactNode {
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
