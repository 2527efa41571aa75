import type { ReactNode } from 'react';
import { PasswordForm } from '@/components/accounts/password-form';
import { SignInFrame } from '@/components/accounts/sign-in-frame';
import { getReset } from '@/lib/server/accounts';
import { load } from '@/lib/server/platform/http/load';
import type { RouteProps } from '../../props';

export const metadata = { title: 'Set a new password' };

export default async function ResetPage({ params }: RouteProps<'token'>): Promise<ReactNode> {
  const { token } = await params;
  const { email } = await load(getReset, { token });
  return (
    <SignInFrame
      title="Set a new password"
      description={`For ${email}. This signs the account out everywhere else and revokes its API tokens.`}
    >
      <PasswordForm email={email} token={token} />
    </SignInFrame>
  );
}
