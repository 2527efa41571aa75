import type { ReactNode } from 'react';
import { ProjectSettings } from '@/components/projects/project-settings';
import { load } from '@/lib/server/platform/http/load';
import { getProject } from '@/lib/server/projects';
import type { ProjectProps } from '../../../../props';

export const metadata = { title: 'Project' };

export default async function ProjectPage({ params }: ProjectProps): Promise<ReactNode> {
  return <ProjectSettings project={await load(getProject, await params)} />;
}
