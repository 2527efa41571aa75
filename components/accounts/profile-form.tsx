'use client';

import { useState, type ReactNode } from 'react';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { Button } from '@/components/ui/button';
import { Field, Form, Input, type FormFields } from '@/components/ui/form';
import { Notice } from '@/components/ui/status';
import type { OutputOf } from '@/lib/core/api/routes';

/** Changes a person's name and address. An address that a provider vouched for is fixed. */
export function ProfileForm({
  account,
  addressFromProvider,
  hasPassword,
}: {
  account: OutputOf<'GET /me'>;
  addressFromProvider: boolean;
  hasPassword: boolean;
}): ReactNode {
  const action = useAction();
  const [email, setEmail] = useState(account.email);
  const [message, setMessage] = useState<string>();
  const moving = email.trim().toLowerCase() !== account.email;
  const save = (field: FormFields): Promise<boolean> =>
    action.run(async () => {
      setMessage(undefined);
      const move = moving && { email, current: field('current') };
      const saved = await api('PATCH /me', { name: field('name'), ...move });
      setMessage(moving ? `Saved. Sign in with ${saved.email} from here on.` : 'Saved.');
    });
  return (
    <Form
      className="flex max-w-sm flex-col gap-4"
      onFields={save}
      onChange={() => setMessage(undefined)}
    >
      <Field label="Name">
        <Input
          name="name"
          autoComplete="name"
          defaultValue={account.name}
          required
          maxLength={100}
        />
      </Field>
      <Field
        label="E-mail"
        hint={
          addressFromProvider
            ? 'This comes from single sign-on. Change it with your provider, then sign in again.'
            : moving &&
              'Check the spelling: no e-mail is sent to confirm it. Accept any invitation to your present address first.'
        }
      >
        <Input
          type="email"
          autoComplete="email"
          value={email}
          onValue={setEmail}
          disabled={addressFromProvider}
          required
        />
      </Field>
      {moving && hasPassword && (
        <Field label="Your password" hint="Needed to change the address that you sign in with.">
          <Input name="current" type="password" autoComplete="current-password" required />
        </Field>
      )}
      <Notice tone="danger">{action.error}</Notice>
      <Notice tone="ok">{message}</Notice>
      <Button type="submit" className="self-start" disabled={action.busy}>
        Save
      </Button>
    </Form>
  );
}
