'use client';

import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { Button } from '@/components/ui/button';
import { Field, Form, Input } from '@/components/ui/form';
import { Notice } from '@/components/ui/status';
import { signInAtProvider } from './session';

/** Connects the account that is signed in to whoever then signs in at the provider. */
export function ConnectForm({
  provider,
  hasPassword,
}: {
  provider: string;
  hasPassword: boolean;
}): ReactNode {
  const action = useAction({ refresh: false });
  return (
    <Form
      className="flex max-w-sm flex-col gap-4"
      onFields={(field) =>
        action.run(async () => {
          const proof = await api('POST /me/single-sign-on', { current: field('current') });
          await signInAtProvider('/account', proof);
        })
      }
    >
      {hasPassword && (
        <Field label="Your Faultline password">
          <Input name="current" type="password" autoComplete="current-password" required />
        </Field>
      )}
      <Notice tone="danger">{action.error}</Notice>
      <Button type="submit" className="self-start" disabled={action.busy}>
        Continue with {provider}
      </Button>
    </Form>
  );
}
