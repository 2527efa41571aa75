'use client';

import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { Button } from '@/components/ui/button';
import { Field, Form, Input, NewPasswordField } from '@/components/ui/form';
import { Notice } from '@/components/ui/status';
import { goTo, signInWithPassword } from './session';

interface PasswordFormProps {
  email: string;
  token?: string;
  hasPassword?: boolean;
}

/** Sets a password, by a reset link's token or with the current one, and signs in afresh. */
export function PasswordForm({ email, token, hasPassword }: PasswordFormProps): ReactNode {
  const action = useAction({ refresh: false });
  const save = (password: string, current: string): Promise<boolean> =>
    action.run(async () => {
      if (token) await api('POST /resets/{token}', { token, password });
      else await api('PUT /me/password', { current, password });
      await signInWithPassword(email, password);
      goTo(token ? '/' : '/account?changed');
    });
  return (
    <Form
      className="flex max-w-sm flex-col gap-4"
      onFields={(field) => save(field('password'), field('current'))}
    >
      <input hidden readOnly autoComplete="username" value={email} />
      {hasPassword && (
        <Field label="Current password">
          <Input name="current" type="password" autoComplete="current-password" />
        </Field>
      )}
      <NewPasswordField label="New password" />
      <Notice tone="danger">{action.error}</Notice>
      <Button
        type="submit"
        variant={token ? 'primary' : 'secondary'}
        className={token ? '' : 'self-start'}
        disabled={action.busy}
      >
        Set password
      </Button>
    </Form>
  );
}
