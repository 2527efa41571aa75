import type { ReactNode } from 'react';
import { heavyPage } from '@/app/heavy-page';
import { readQuery, type ProjectProps } from '@/app/props';
import { AgreementFrame } from '@/components/agreement/agreement-frame';
import { pairsHrefFor } from '@/components/agreement/pair-list';
import { Reviewers } from '@/components/agreement/reviewers';
import { getReviewerAgreement } from '@/lib/server/agreement';
import { load } from '@/lib/server/platform/http/load';

export const metadata = { title: 'Agreement: reviewers' };

async function ReviewersPage(props: ProjectProps): Promise<ReactNode> {
  const input = await readQuery(getReviewerAgreement.contract.input, props);
  const { scope, rows } = await load(getReviewerAgreement, input);
  return (
    <AgreementFrame project={input.project} scope={scope} view="agreement/reviewers">
      <Reviewers rows={rows} pairsHref={pairsHrefFor(input.project, scope)} />
    </AgreementFrame>
  );
}

export default heavyPage(ReviewersPage);
