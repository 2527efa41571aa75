import type { ReactNode } from 'react';
import { readQuery, type ProjectProps } from '@/app/props';
import { AgreementFrame } from '@/components/agreement/agreement-frame';
import { Breakdown } from '@/components/agreement/breakdown';
import { getAgreementBreakdown } from '@/lib/server/agreement';
import { load } from '@/lib/server/platform/http/load';

export const metadata = { title: 'Agreement: breakdown' };

export default async function BreakdownPage(props: ProjectProps): Promise<ReactNode> {
  const input = await readQuery(getAgreementBreakdown.contract.input, props);
  const { scope, by, rows } = await load(getAgreementBreakdown, input);
  return (
    <AgreementFrame project={input.project} scope={scope} view="agreement/breakdown" query={{ by }}>
      <Breakdown project={input.project} scope={scope} by={by} rows={rows} />
    </AgreementFrame>
  );
}
