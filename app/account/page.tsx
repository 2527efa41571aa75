import type { ReactNode } from 'react';
import { ConnectForm } from '@/components/accounts/connect-form';
import { PasswordForm } from '@/components/accounts/password-form';
import { ProfileForm } from '@/components/accounts/profile-form';
import { Tokens } from '@/components/accounts/tokens';
import { Endpoints } from '@/components/judges/endpoints';
import { TopBar } from '@/components/shell/top-bar';
import { ButtonLink } from '@/components/ui/button';
import { Card, Page } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import { ssoFailure } from '@/lib/core/single-sign-on';
import { getAccount, getSignInMethods, listTokens } from '@/lib/server/accounts';
import { oidcProvider } from '@/lib/server/accounts/sign-in';
import { listEndpoints } from '@/lib/server/diagnosis';
import { load } from '@/lib/server/platform/http/load';
import { first, type RouteProps } from '../props';

export const metadata = { title: 'Your account' };

export default async function AccountPage({ searchParams }: RouteProps<never>): Promise<ReactNode> {
  const [account, methods, tokens] = await Promise.all([
    load(getAccount, {}),
    load(getSignInMethods, {}),
    load(listTokens, {}),
  ]);
  const provider = oidcProvider();
  const query = await searchParams;
  return (
    <>
      <TopBar account={account} />
      <Page width="narrow" title={account.name} description={account.email}>
        <Notice tone="ok">{'changed' in query && 'Your password has been changed.'}</Notice>
        <Notice tone="danger">{ssoFailure(first(query.error))}</Notice>
        <Card
          title="Name and address"
          description="Your projects' audit logs record a change to either."
        >
          <ProfileForm
            account={account}
            addressFromProvider={methods.addressFromProvider}
            hasPassword={methods.password}
          />
        </Card>
        {provider && !methods.singleSignOn && (
          <Card
            title="Single sign-on"
            description="Connect this account to whoever you sign in as at your provider. That removes your password and tokens, unless yours is the first account."
          >
            <ConnectForm provider={provider.name} hasPassword={methods.password} />
          </Card>
        )}
        {provider && methods.singleSignOn && (
          <Card title="Single sign-on">This account is connected to {provider.name}.</Card>
        )}
        <Card
          title="API tokens"
          description="A script with one of these can do what you can. Labels hidden from you are hidden from it too."
          actions={<ButtonLink href="/api-reference">API reference</ButtonLink>}
        >
          <Tokens {...tokens} />
        </Card>
        {account.isOperator && <Endpoints {...await load(listEndpoints, {})} />}
        <Card title="Password" description="Changing it signs you out everywhere else.">
          <PasswordForm email={account.email} hasPassword={methods.password} />
        </Card>
      </Page>
    </>
  );
}
