import type { ReactNode } from 'react';
import { PolicyForm } from '@/components/projects/policy-form';
import { load } from '@/lib/server/platform/http/load';
import { getProject } from '@/lib/server/projects';
import type { ProjectProps } from '../../../../props';

export const metadata = { title: 'Policy' };

export default async function PolicyPage({ params }: ProjectProps): Promise<ReactNode> {
  const { slug, policy } = await load(getProject, await params);
  return <PolicyForm project={slug} policy={policy} />;
}
