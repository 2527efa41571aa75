import type { ReactNode } from 'react';
import { readAddress } from '@/app/props';
import { GuidelinePage } from '@/components/guideline/guideline-page';
import { can } from '@/lib/core/protocol/permissions';
import { load } from '@/lib/server/platform/http/load';
import { getGuideline, getProject } from '@/lib/server/projects';
import type { ProjectProps } from '../../../props';

export const metadata = { title: 'Guideline' };

export default async function ReadGuidelinePage(props: ProjectProps): Promise<ReactNode> {
  const { project, query } = await readAddress(props);
  const version = query.version;
  const [view, { roles }] = await Promise.all([
    load(getGuideline, { project, version: version ? Number(version) : undefined }),
    load(getProject, { project }),
  ]);
  return <GuidelinePage project={project} view={view} mayEdit={can(roles, 'manage')} />;
}
