import type { ReactNode } from 'react';
import { PasswordForm } from '@/components/accounts/password-form';
import { Tokens } from '@/components/accounts/tokens';
import { TopBar } from '@/components/shell/top-bar';
import { ButtonLink } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { Card, Page } from '@/components/ui/page';
import { getAccount } from '@/lib/server/accounts';
import { load } from '@/lib/server/platform/http/load';
import { listTokens } from '@/lib/server/tokens';
import type { RouteProps } from '../props';

export const metadata = { title: 'Your account' };

export default async function AccountPage({ searchParams }: RouteProps<never>): Promise<ReactNode> {
  const [account, tokens] = await Promise.all([load(getAccount, {}), load(listTokens, {})]);
  return (
    <>
      <TopBar account={account} />
      <Page width="narrow" title={account.name} description={account.email}>
        <Notice tone="ok">
          {'changed' in (await searchParams) && 'Your password has been changed.'}
        </Notice>
        <Card
          title="API tokens"
          description="A script with one of these can do what you can, and is as blind as you are."
          actions={<ButtonLink href="/api-reference">API reference</ButtonLink>}
        >
          <Tokens {...tokens} />
        </Card>
        <Card title="Password" description="Changing it signs you out everywhere else.">
          <PasswordForm email={account.email} />
        </Card>
      </Page>
    </>
  );
}
