import type { ReactNode } from 'react';
import { heavyPage } from '@/app/heavy-page';
import { readAddress } from '@/app/props';
import { DisputeQueue } from '@/components/adjudication/dispute-queue';
import { disputeReasonSchema } from '@/lib/core/protocol/dispute';
import { load } from '@/lib/server/platform/http/load';
import { listDisputes } from '@/lib/server/rulings';
import type { ProjectProps } from '../../../props';

export const metadata = { title: 'Adjudicate' };

async function DisputesPage(props: ProjectProps): Promise<ReactNode> {
  const { project, query } = await readAddress(props);
  const reason = disputeReasonSchema.safeParse(query.reason).data;
  const queue = await load(listDisputes, { project, reason, cursor: query.cursor });
  return <DisputeQueue project={project} reason={reason} queue={queue} />;
}

export default heavyPage(DisputesPage);
