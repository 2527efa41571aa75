'use client';

import type { ReactNode } from 'react';
import { useAction } from '../api/use-action';
import { Button } from '../ui/button';
import { Field, Input } from '../ui/field';
import { Form } from '../ui/form';
import { Notice } from '../ui/notice';
import { goTo, signInWithPassword } from './session';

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
