import type { ReactNode } from 'react';
import { People } from '@/components/projects/people';
import { listMembers } from '@/lib/server/accounts';
import { load } from '@/lib/server/platform/http/load';
import type { ProjectProps } from '../../../props';

export const metadata = { title: 'People' };

export default async function PeoplePage({ params }: ProjectProps): Promise<ReactNode> {
  const { project } = await params;
  return <People project={project} members={await load(listMembers, { project })} />;
}
