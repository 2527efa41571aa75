import type { ReactNode } from 'react';
import { ConstraintsPage } from '@/components/diagnosis/constraints-page';
import { getConstraints } from '@/lib/server/projects';
import { load } from '@/lib/server/platform/http/load';
import { getProject } from '@/lib/server/projects';
import type { ProjectProps } from '../../../../props';

export const metadata = { title: 'Constraints' };

export default async function ManageConstraintsPage({ params }: ProjectProps): Promise<ReactNode> {
  const input = await params;
  const [{ slug, policy }, stored] = await Promise.all([
    load(getProject, input),
    load(getConstraints, input),
  ]);
  return <ConstraintsPage project={slug} policy={policy} stored={stored} />;
}
