import type { ComponentProps, ReactNode } from 'react';

/** Reads a submitted form's text field by name. */
export type FormFields = (name: string) => string;

export function Form({
  onFields,
  className = 'flex flex-col gap-4',
  ...props
}: ComponentProps<'form'> & { onFields: (field: FormFields) => unknown }): ReactNode {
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
    />
  );
}
