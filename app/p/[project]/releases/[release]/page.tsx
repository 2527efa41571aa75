import type { ReactNode } from 'react';
import { ReleaseDetail } from '@/components/releases/release-detail';
import { load } from '@/lib/server/platform/http/load';
import { getRelease } from '@/lib/server/releases';
import type { ProjectProps } from '../../../../props';

export const metadata = { title: 'Release' };

export default async function ReleasePage({ params }: ProjectProps<'release'>): Promise<ReactNode> {
  const { project, release } = await params;
  return <ReleaseDetail project={project} release={await load(getRelease, { project, release })} />;
}
