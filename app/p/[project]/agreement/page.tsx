import type { ReactNode } from 'react';
import type { ProjectProps } from '@/app/props';
import { readQuery } from '@/app/read-query';
import { AgreementFrame } from '@/components/agreement/agreement-frame';
import { behindFigures } from '@/components/agreement/behind';
import { Overview } from '@/components/agreement/overview';
import { getAgreementOverview } from '@/lib/server/agreement';
import { load } from '@/lib/server/platform/http/load';

export const metadata = { title: 'Agreement' };

export default async function AgreementPage(props: ProjectProps): Promise<ReactNode> {
  const input = await readQuery(getAgreementOverview.contract.input, props);
  const { scope, summary, plots } = await load(getAgreementOverview, input);
  return (
    <AgreementFrame project={input.project} scope={scope} view="agreement">
      <Overview summary={summary} plots={plots} behind={behindFigures(input.project, scope)} />
    </AgreementFrame>
  );
}
