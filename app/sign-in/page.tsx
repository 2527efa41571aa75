import type { ReactNode } from 'react';
import { SignInForm, SsoButton } from '@/components/accounts/sign-in-form';
import { SignInFrame } from '@/components/accounts/sign-in-frame';
import { Notice } from '@/components/ui/status';
import { oidcProvider } from '@/lib/server/accounts/sign-in';
import { first, type RouteProps } from '../props';

export const metadata = { title: 'Sign in' };

const NOT_INVITED =
  'You signed in with your provider, but no invitation names your verified e-mail address. Ask a lead for one. If you changed your account to that address, sign in with your password and connect single sign-on on your account page.';

export default async function SignInPage({ searchParams }: RouteProps<never>): Promise<ReactNode> {
  const { next, error } = await searchParams;
  const provider = oidcProvider();
  return (
    <SignInFrame
      title="Sign in"
      footer="No account, or forgot your password? Ask a lead for a link. On a new installation, open the one that the server printed when it started."
    >
      <Notice tone="danger">
        {error &&
          (error === 'AccessDenied'
            ? NOT_INVITED
            : 'Single sign-on failed. Try again, or tell the operator.')}
      </Notice>
      {provider && <SsoButton name={provider.name} next={first(next)} />}
      <SignInForm next={first(next)} />
    </SignInFrame>
  );
}
