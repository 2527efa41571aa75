'use client';

import type { ReactNode } from 'react';
import { useAction } from '@/components/api/use-action';
import { Button } from '@/components/ui/button';
import { Field, Form, Input } from '@/components/ui/form';
import { Notice } from '@/components/ui/status';
import type { SsoProof } from '@/lib/core/single-sign-on';
import { goTo, signInAtProvider, signInWithPassword } from './session';

export function SignInForm({ next }: { next?: string }): ReactNode {
  const action = useAction({ refresh: false });
  return (
    <Form
      onFields={(field) =>
        action.run(async () => {
          await signInWithPassword(field('email'), field('password'));
          goTo(next);
        })
      }
    >
      <Field label="E-mail">
        <Input name="email" type="email" autoComplete="username" required autoFocus />
      </Field>
      <Field label="Password">
        <Input name="password" type="password" autoComplete="current-password" required />
      </Field>
      <Notice tone="danger">{action.error}</Notice>
      <Button type="submit" variant="primary" disabled={action.busy}>
        Sign in
      </Button>
    </Form>
  );
}

export function SsoButton({
  name,
  next = '/',
  proof,
}: {
  name: string;
  next?: string;
  proof?: SsoProof;
}): ReactNode {
  return <Button onClick={() => signInAtProvider(next, proof)}>Continue with {name}</Button>;
}
