import type { ReactNode } from 'react';
import { DisputeQueue } from '@/components/adjudication/dispute-queue';
import { disputeReasonSchema } from '@/lib/core/protocol/dispute';
import { load } from '@/lib/server/platform/http/load';
import { listDisputes } from '@/lib/server/rulings';
import { first, type ProjectProps } from '../../../props';

export const metadata = { title: 'Adjudicate' };

export default async function DisputesPage({
  params,
  searchParams,
}: ProjectProps): Promise<ReactNode> {
  const { project } = await params;
  const query = await searchParams;
  const reason = disputeReasonSchema.safeParse(query.reason).data;
  const queue = await load(listDisputes, { project, reason, cursor: first(query.cursor) });
  return <DisputeQueue project={project} reason={reason} queue={queue} />;
}
