import { notFound } from 'next/navigation';
import type { ReactNode } from 'react';
import { GuidelineEditor } from '@/components/guideline/guideline-editor';
import { can } from '@/lib/core/protocol/permissions';
import { load } from '@/lib/server/platform/http/load';
import { getProject } from '@/lib/server/projects';
import type { ProjectProps } from '../../../../props';

export const metadata = { title: 'Edit the guideline' };

export default async function EditGuidelinePage({ params }: ProjectProps): Promise<ReactNode> {
  const { slug, roles } = await load(getProject, await params);
  if (!can(roles, 'manage')) notFound();
  return <GuidelineEditor project={slug} />;
}
