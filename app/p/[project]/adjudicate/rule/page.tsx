import type { ReactNode } from 'react';
import { readAddress } from '@/app/props';
import { RulingWorkspace } from '@/components/adjudication/ruling-workspace';
import { disputeReasonSchema } from '@/lib/core/protocol/dispute';
import type { ProjectProps } from '../../../../props';

export const metadata = { title: 'Rule' };

// Opening a dispute takes its lease, so the browser asks for it and a mere visit changes nothing.
export default async function RulePage(props: ProjectProps): Promise<ReactNode> {
  const { project, query } = await readAddress(props);
  const reason = disputeReasonSchema.safeParse(query.reason).data;
  return <RulingWorkspace project={project} reason={reason} />;
}
