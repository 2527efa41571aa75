import type { ComponentProps, ReactNode } from 'react';
import { useArchived } from './archived';

/** Reads a submitted form's text field by name. */
export type FormFields = (name: string) => string;

interface Props extends ComponentProps<'form'> {
  onFields: (field: FormFields) => unknown;
  /** It only reads, or its operation is one that an archived project accepts. */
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
