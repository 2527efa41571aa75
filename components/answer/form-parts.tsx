import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Level } from '@/lib/core/labels/finding';
import type { Taxonomy } from '@/lib/core/labels/taxonomy';
import type { Option } from '../ui/choice';

export const LEVELS: Option<Level>[] = [
  { value: 'low', label: 'Low' },
  { value: 'medium', label: 'Medium' },
  { value: 'high', label: 'High' },
];

export function Section({
  title,
  action,
  children,
}: {
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="flex flex-col gap-1.5">
      <div className="flex min-h-5 items-center justify-between gap-2">
        <h3 className="text-[13px] font-medium">{title}</h3>
        {action}
      </div>
      {children}
    </div>
  );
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
