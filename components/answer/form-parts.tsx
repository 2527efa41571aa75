import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useReader } from '@/components/trace/store/state';
import type { Option } from '@/components/ui/choice';
import type { Evidence, Level } from '@/lib/core/labels/finding';
import type { Taxonomy } from '@/lib/core/labels/taxonomy';
import { readable } from '@/lib/core/trace/text';

interface PaneProps {
  title: string;
  /** The name of the run, where nothing else in the pane gives it. */
  subtitle?: string;
  status?: ReactNode;
  footer?: ReactNode;
  /** Room for two answers side by side. */
  wide?: boolean;
  children: ReactNode;
}

/** The reader's side pane: a title, a body that scrolls, and buttons that stay in view. */
export function Pane({ title, subtitle, status, footer, wide, children }: PaneProps): ReactNode {
  return (
    <aside aria-label={title} data-wide={wide} className="flex min-h-0 flex-1 flex-col">
      <div className="flex h-10 shrink-0 items-center justify-between gap-2 border-b px-3">
        <div className="min-w-24 flex-1">
          <h2 className="leading-tight font-semibold whitespace-nowrap">{title}</h2>
          {subtitle && (
            <p title={subtitle} className="truncate text-xs leading-tight text-muted">
              {subtitle}
            </p>
          )}
        </div>
        <div className="flex min-w-0 items-center gap-3 text-xs">{status}</div>
      </div>
      <div
        tabIndex={0}
        role="group"
        aria-label={`${title} details`}
        className="relative flex min-h-0 flex-1 flex-col gap-3 scroll-pt-14 overflow-y-auto p-3 -outline-offset-2"
      >
        {children}
      </div>
      {footer && <div className="flex shrink-0 flex-col gap-2 border-t p-3">{footer}</div>}
    </aside>
  );
}

export const LEVELS: Option<Level>[] = [
  { value: 'low', label: 'Low' },
  { value: 'medium', label: 'Medium' },
  { value: 'high', label: 'High' },
];

interface SectionProps {
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Section({ title, action, children }: SectionProps): ReactNode {
  return (
    <div className="flex flex-col gap-1">
      <div className="flex h-5 items-center justify-between gap-2">
        <h3 className="text-[13px] font-medium">{title}</h3>
        {action}
      </div>
      {children}
    </div>
  );
}

/** A field whose control fits beside its name. */
export function InlineField({ title, children }: Omit<SectionProps, 'action'>): ReactNode {
  return (
    <div className="flex items-center gap-3">
      <h3 className="text-[13px] font-medium whitespace-nowrap">{title}</h3>
      {children}
    </div>
  );
}

/** The choice after this one, for a key that goes through them all. After the last comes none. */
export function nextChoice<T>(options: Option<T>[], value: T | undefined): T | undefined {
  return options[options.findIndex((option) => option.value === value) + 1]?.value;
}

export function RemoveButton({ what, onClick }: { what: string; onClick: () => void }): ReactNode {
  return (
    <button
      type="button"
      title={`Remove ${what}`}
      onClick={onClick}
      className="flex size-6 shrink-0 items-center justify-center rounded text-muted hover:bg-sunken hover:text-danger"
    >
      <X className="size-3.5" />
    </button>
  );
}

export function ClassOptions({
  taxonomy,
  numbered,
}: {
  taxonomy: Taxonomy;
  numbered?: boolean;
}): ReactNode {
  return taxonomy.classes.map(({ id, name, group, description }, index) => (
    <option key={id} value={id} title={description}>
      {numbered && `${index + 1}. `}
      {group ? `${name} (${group})` : name}
    </option>
  ));
}

export interface ListRow<T> {
  item: T;
  change(fields: Partial<T>): void;
  remove(): void;
}

/** Each item of a list, with the means to change or remove it. */
export function editableRows<T>(items: T[] | undefined, save: (items: T[]) => void): ListRow<T>[] {
  const list = items ?? [];
  return list.map((item, index) => ({
    item,
    change: (fields) => save(list.with(index, { ...item, ...fields })),
    remove: () => save(list.toSpliced(index, 1)),
  }));
}

/** The controls that draw these fields, each once and with a key that does not change. */
export function controlsFor<Control>(
  controls: Record<string, Control>,
  shown: { name: string }[],
): [key: string, control: Control][] {
  const needed = new Set(shown.map(({ name }) => controls[name]));
  return Object.entries(controls).filter(([, control]) => needed.delete(control));
}

interface StepLinkProps {
  step: number;
  evidence?: Evidence;
  className?: string;
  children?: ReactNode;
}

/** Brings a step, or a quote in it, into view. */
export function StepLink(props: StepLinkProps): ReactNode {
  const { step, evidence, className = 'link whitespace-nowrap', children } = props;
  const revealStep = useReader((state) => state.revealStep);
  return (
    <button type="button" className={className} onClick={() => revealStep(step, evidence)}>
      {children ?? `Step ${step}`}
    </button>
  );
}

export function StepLinks({ steps }: { steps: number[] }): ReactNode {
  return steps.map((step) => <StepLink key={step} step={step} />);
}

export function QuoteLink({ step, evidence }: { step: number; evidence: Evidence }): ReactNode {
  return (
    <StepLink
      step={evidence.step ?? step}
      evidence={evidence}
      className="line-clamp-3 min-w-0 flex-1 border-l-2 border-warn pl-2 text-left font-mono text-xs wrap-anywhere text-muted hover:text-ink"
    >
      {readable(evidence.quote)}
    </StepLink>
  );
}
