import type { ReactNode } from 'react';
import { heavyPage } from '@/app/heavy-page';
import { readQuery, type ProjectProps } from '@/app/props';
import { AgreementFrame } from '@/components/agreement/agreement-frame';
import { Overview } from '@/components/agreement/overview';
import { pairsHrefFor } from '@/components/agreement/pair-list';
import { getAgreementOverview } from '@/lib/server/agreement';
import { load } from '@/lib/server/platform/http/load';

export const metadata = { title: 'Agreement' };

async function AgreementPage(props: ProjectProps): Promise<ReactNode> {
  const input = await readQuery(getAgreementOverview.contract.input, props);
  const { scope, summary, plots } = await load(getAgreementOverview, input);
  return (
    <AgreementFrame project={input.project} scope={scope} view="agreement">
      <Overview summary={summary} plots={plots} pairsHref={pairsHrefFor(input.project, scope)} />
    </AgreementFrame>
  );
}

export default heavyPage(AgreementPage);
