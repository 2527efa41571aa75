import { notFound } from 'next/navigation';
import type { ReactNode } from 'react';
import { heavyPage } from '@/app/heavy-page';
import { readQuery, type ProjectProps } from '@/app/props';
import { AgreementFrame } from '@/components/agreement/agreement-frame';
import { Breakdown } from '@/components/agreement/breakdown';
import { getAgreementBreakdown } from '@/lib/server/agreement';
import { load } from '@/lib/server/platform/http/load';
import { listRunKeys } from '@/lib/server/runs';

export const metadata = { title: 'Agreement: breakdown' };

async function BreakdownPage(props: ProjectProps): Promise<ReactNode> {
  const input = await readQuery(getAgreementBreakdown.contract.input, props);
  const { project } = input;
  const field = input.by === 'field' ? (input.field ?? notFound()) : undefined;
  const [{ scope, by, rows }, { keys }] = await Promise.all([
    load(getAgreementBreakdown, input),
    load(listRunKeys, { project }),
  ]);
  return (
    <AgreementFrame
      project={project}
      scope={scope}
      view="agreement/breakdown"
      query={{ by, field }}
    >
      <Breakdown project={project} scope={scope} by={by} field={field} keys={keys} rows={rows} />
    </AgreementFrame>
  );
}

export default heavyPage(BreakdownPage);
