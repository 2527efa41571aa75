import type { ReactNode } from 'react';
import { UnseenTextPage } from '@/components/releases/unseen-text';
import { listUnseenText } from '@/lib/server/labels';
import { load } from '@/lib/server/platform/http/load';
import type { ProjectProps } from '../../../props';

export const metadata = { title: 'Unseen text' };

export default async function UnseenPage({ params }: ProjectProps): Promise<ReactNode> {
  const { project } = await params;
  return <UnseenTextPage project={project} {...await load(listUnseenText, { project })} />;
}
