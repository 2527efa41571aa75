import type { ReactNode } from 'react';
import { GuidelinePage } from '@/components/guideline/guideline-page';
import { can } from '@/lib/core/protocol/permissions';
import { load } from '@/lib/server/platform/http/load';
import { getGuideline, getProject } from '@/lib/server/projects';
import { first, type ProjectProps } from '../../../props';

export const metadata = { title: 'Guideline' };

export default async function ReadGuidelinePage({
  params,
  searchParams,
}: ProjectProps): Promise<ReactNode> {
  const { project } = await params;
  const version = first((await searchParams).version);
  const [view, { roles }] = await Promise.all([
    load(getGuideline, { project, version: version ? Number(version) : undefined }),
    load(getProject, { project }),
  ]);
  return <GuidelinePage project={project} view={view} mayEdit={can(roles, 'manage')} />;
}
