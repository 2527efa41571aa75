import type { ReactNode } from 'react';
import { JoinForm } from '@/components/accounts/join-form';
import { ssoFailure } from '@/lib/core/single-sign-on';
import { getLink } from '@/lib/server/accounts';
import { oidcProvider } from '@/lib/server/accounts/sign-in';
import { load } from '@/lib/server/platform/http/load';
import { first, type RouteProps } from '../../props';

export const metadata = { title: 'Welcome' };

export default async function JoinPage({
  params,
  searchParams,
}: RouteProps<'token'>): Promise<ReactNode> {
  const { token } = await params;
  return (
    <JoinForm
      token={token}
      link={await load(getLink, { token })}
      provider={oidcProvider()?.name}
      failure={ssoFailure(first((await searchParams).error))}
    />
  );
}
