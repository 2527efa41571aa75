import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';
import { useArchived } from './archived';

const CONTROL =
  'rounded-md border border-line-strong bg-surface px-2.5 font-normal text-ink placeholder:text-faint disabled:opacity-60';

interface Labelled {
  label: ReactNode;
  hint?: ReactNode;
}

/** A label above one control, which fills the field's width. */
export function Field({
  label,
  hint,
  className,
  children,
}: Labelled & { className?: string; children: ReactNode }): ReactNode {
  return (
    <div className={clsx('flex min-w-0 flex-col gap-1', className)}>
      <label className="flex flex-col gap-1">
        <span className="flex items-center gap-2 font-medium">{label}</span>
        {children}
      </label>
      {hint && <p className="text-xs text-muted">{hint}</p>}
    </div>
  );
}

/** `onValue` is `onChange` for a caller that needs only the new value. */
type Control<Tag extends 'input' | 'textarea' | 'select'> = ComponentProps<Tag> & {
  onValue?(value: string): void;
};

const tell = (onValue?: (value: string) => void) =>
  onValue && ((event: { target: { value: string } }) => onValue(event.target.value));

export function Input({ className, onValue, ...props }: Control<'input'>): ReactNode {
  const look = clsx(CONTROL, 'h-8 min-w-0', className);
  return <input className={look} onChange={tell(onValue)} {...props} />;
}

export function Textarea({ className, onValue, ...props }: Control<'textarea'>): ReactNode {
  const look = clsx(CONTROL, 'py-1.5', className);
  return <textarea rows={3} className={look} onChange={tell(onValue)} {...props} />;
}

interface SelectProps extends Control<'select'> {
  /** Each is a value that is its own name, or a value and its name. They follow the children. */
  options?: readonly (string | number | readonly [value: string, name: string])[];
}

export function Select({ className, onValue, options, ...props }: SelectProps): ReactNode {
  const look = clsx(CONTROL, 'h-8 min-w-0 pl-1.5', className);
  return (
    <select className={look} onChange={tell(onValue)} {...props}>
      {props.children}
      {options?.map((option) => {
        const [value, name] = typeof option === 'object' ? option : [option, option];
        return (
          <option key={value} value={value}>
            {name}
          </option>
        );
      })}
    </select>
  );
}

export function Checkbox({ label, hint, ...props }: Labelled & ComponentProps<'input'>): ReactNode {
  return (
    <label className="flex items-start gap-2">
      <input type="checkbox" className="mt-0.5 size-4 shrink-0" {...props} />
      <span>
        {label}
        {hint && <span className="block text-xs text-muted">{hint}</span>}
      </span>
    </label>
  );
}

/** Reads a submitted form's text field by name. */
export type FormFields = (name: string) => string;

interface Props extends ComponentProps<'form'> {
  onFields: (field: FormFields) => unknown;
  /** Keeps the form usable in an archived project, such as a search form. */
  whenArchived?: boolean;
}

/** In an archived project a form shows its values, and can be neither edited nor submitted. */
export function Form({
  onFields,
  whenArchived,
  children,
  className = 'flex flex-col gap-4',
  ...props
}: Props): ReactNode {
  const locked = useArchived() && !whenArchived;
  return (
    <form
      // Submitted before the scripts have loaded, a GET would put a password in the URL.
      method="post"
      className={className}
      onSubmit={(event) => {
        event.preventDefault();
        // React passes a dialog's events on to any form that the dialog was opened from.
        event.stopPropagation();
        const data = new FormData(event.currentTarget);
        onFields((name) => String(data.get(name) ?? ''));
      }}
      {...props}
    >
      {locked ? (
        <fieldset disabled className="contents [&_[type=submit]]:hidden">
          {children}
        </fieldset>
      ) : (
        children
      )}
    </form>
  );
}

export function NumberInput(props: Control<'input'>): ReactNode {
  return <Input type="number" required min={0} {...props} />;
}

export function NewPasswordField({ label }: { label: string }): ReactNode {
  return (
    <Field label={label} hint="At least 10 characters.">
      <Input name="password" type="password" autoComplete="new-password" required minLength={10} />
    </Field>
  );
}
