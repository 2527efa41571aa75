'use client';

import clsx from 'clsx';
import { useId, type ReactNode } from 'react';
import { Kbd } from './button';

export interface Option<T> {
  value: T;
  label: ReactNode;
  title?: string;
  /** The key that chooses it, shown beside the label. */
  shortcut?: string;
}

interface ChoiceProps<T extends string | number | boolean> {
  label: string;
  options: Option<T>[];
  value: T | null | undefined;
  onChange: (value: T) => void;
  className?: string;
}

/** One of a few values, as a row of radio buttons drawn as segments. */
export function Choice<T extends string | number | boolean>(props: ChoiceProps<T>): ReactNode {
  const { label, options, value, onChange, className = 'flex' } = props;
  const name = useId();
  return (
    <div role="radiogroup" aria-label={label} className={clsx('gap-1', className)}>
      {options.map((option) => (
        <label
          key={String(option.value)}
          title={option.title}
          className="relative flex min-h-7 min-w-0 flex-1 items-center justify-between gap-1.5 rounded-md border border-line-strong bg-surface px-2 py-0.5 text-[13px] leading-tight hover:bg-sunken has-checked:border-accent has-checked:bg-accent-soft has-checked:font-medium has-checked:text-accent has-focus-visible:outline-2 has-focus-visible:outline-offset-1 has-focus-visible:outline-accent"
        >
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            onChange={() => onChange(option.value)}
            className="absolute inset-0 size-full cursor-pointer opacity-0"
          />
          {option.label} {option.shortcut && <Kbd>{option.shortcut}</Kbd>}
        </label>
      ))}
    </div>
  );
}
