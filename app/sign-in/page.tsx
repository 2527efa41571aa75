import type { ReactNode } from 'react';
import { SignInForm, SsoButton } from '@/components/accounts/sign-in-form';
import { SignInFrame } from '@/components/accounts/sign-in-frame';
import { Notice } from '@/components/ui/status';
import { ssoFailure } from '@/lib/core/single-sign-on';
import { oidcProvider } from '@/lib/server/accounts/sign-in';
import { first, type RouteProps } from '../props';

export const metadata = { title: 'Sign in' };

export default async function SignInPage({ searchParams }: RouteProps<never>): Promise<ReactNode> {
  const { next, error } = await searchParams;
  const provider = oidcProvider();
  return (
    <SignInFrame
      title="Sign in"
      footer="No account, or forgot your password? Ask a lead for a link. On a new installation, open the one that the server printed when it started."
    >
      <Notice tone="danger">{ssoFailure(first(error))}</Notice>
      {provider && <SsoButton name={provider.name} next={first(next)} />}
      <SignInForm next={first(next)} />
    </SignInFrame>
  );
}
