import type { ReactNode } from 'react';
import type { ProjectProps } from '@/app/props';
import { readQuery } from '@/app/read-query';
import { AgreementFrame } from '@/components/agreement/agreement-frame';
import { behindFigures } from '@/components/agreement/behind';
import { Reviewers } from '@/components/agreement/reviewers';
import { getReviewerAgreement } from '@/lib/server/agreement';
import { load } from '@/lib/server/platform/http/load';

export const metadata = { title: 'Agreement: reviewers' };

export default async function ReviewersPage(props: ProjectProps): Promise<ReactNode> {
  const input = await readQuery(getReviewerAgreement.contract.input, props);
  const { scope, rows } = await load(getReviewerAgreement, input);
  return (
    <AgreementFrame project={input.project} scope={scope} view="agreement/reviewers">
      <Reviewers rows={rows} behind={behindFigures(input.project, scope)} />
    </AgreementFrame>
  );
}
