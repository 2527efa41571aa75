'use client';

import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { Button } from '@/components/ui/button';
import { Field, Form, Input, NewPasswordField } from '@/components/ui/form';
import { Notice } from '@/components/ui/status';
import type { InputOf, OutputOf } from '@/lib/core/api/routes';
import { goTo, signInWithPassword } from './session';
import { SsoButton } from './sign-in-form';
import { SignInFrame } from './sign-in-frame';

const list = new Intl.ListFormat('en-GB');

interface JoinFormProps {
  token: string;
  /** The name of the single sign-on provider, if there is one. */
  provider?: string;
  /** Why single sign-on from this page did not work. */
  failure?: string;
  link: OutputOf<'GET /links/{token}'>;
}

/** Creates the first lead, or takes up an invitation. */
export function JoinForm({ token, link, provider, failure }: JoinFormProps): ReactNode {
  const action = useAction({ refresh: false });
  const setup = link.kind === 'setup';
  const accept = (account?: InputOf<'POST /links/{token}'>['account']): Promise<boolean> =>
    action.run(async () => {
      const { project } = await api('POST /links/{token}', { token, account });
      if (account) await signInWithPassword(account.email, account.password);
      goTo(project ? `/p/${project}` : '/');
    });

  return (
    <SignInFrame
      title={setup ? 'Set up Faultline' : `Join ${link.projectName}`}
      description={
        setup
          ? 'Create the first account. You will lead its projects and invite everyone else.'
          : `You are invited as ${list.format(link.roles)}.`
      }
      footer={
        !setup &&
        !link.signedInAs && (
          <a className="link" href={`/sign-in?next=/join/${token}`}>
            I already have an account
          </a>
        )
      }
    >
      <Notice tone="danger">{failure}</Notice>
      {link.signedInAs && !setup && (
        <>
          <Button variant="primary" disabled={action.busy} onClick={() => accept()}>
            <span className="truncate">Join as {link.signedInAs}</span>
          </Button>
          <p className="text-center text-xs text-muted">or with a new account</p>
        </>
      )}
      {provider && !setup && !link.signedInAs && (
        <SsoButton name={provider} proof={{ invitation: token }} />
      )}
      <Form
        onFields={(field) =>
          accept({ name: field('name'), email: field('email'), password: field('password') })
        }
      >
        <Field label="Name">
          <Input name="name" autoComplete="name" required maxLength={100} autoFocus />
        </Field>
        <Field label="E-mail">
          <Input
            name="email"
            type="email"
            autoComplete="username"
            required
            defaultValue={link.email ?? ''}
            readOnly={link.email !== null}
          />
        </Field>
        <NewPasswordField label="Password" />
        <Notice tone="danger">{action.error}</Notice>
        <Button
          type="submit"
          variant={link.signedInAs ? 'secondary' : 'primary'}
          disabled={action.busy}
        >
          Create account
        </Button>
      </Form>
    </SignInFrame>
  );
}
