import type { ReactNode } from 'react';
import { PolicyForm } from '@/components/projects/policy-form';
import { load } from '@/lib/server/platform/http/load';
import { previewPolicy } from '@/lib/server/projects';
import type { ProjectProps } from '../../../../props';

export const metadata = { title: 'Policy' };

export default async function PolicyPage({ params }: ProjectProps): Promise<ReactNode> {
  const { project } = await params;
  const { policy, heldBack } = await load(previewPolicy, { project, policy: {} });
  return <PolicyForm project={project} policy={policy} heldBack={heldBack} />;
}
