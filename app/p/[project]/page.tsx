import type { ReactNode } from 'react';
import { Overview } from '@/components/projects/overview';
import { can } from '@/lib/core/protocol/permissions';
import { getTraining } from '@/lib/server/campaigns';
import { load } from '@/lib/server/platform/http/load';
import { getProject } from '@/lib/server/projects';
import { getQueue } from '@/lib/server/reviews';
import { listDisputes } from '@/lib/server/rulings';
import type { ProjectProps } from '../../props';

export const metadata = { title: 'Overview' };

export default async function OverviewPage({ params }: ProjectProps): Promise<ReactNode> {
  const input = await params;
  const project = await load(getProject, input);
  const [queue, training, disputes] = await Promise.all([
    can(project.roles, 'review') ? load(getQueue, input) : null,
    can(project.roles, 'review') ? load(getTraining, input) : null,
    can(project.roles, 'adjudicate', project.policy)
      ? load(listDisputes, { ...input, limit: 1 })
      : null,
  ]);
  return (
    <Overview
      project={project}
      queue={queue}
      training={training}
      disputes={disputes?.total ?? null}
    />
  );
}
