import type { ReactNode } from 'react';
import { OwnReviews } from '@/components/review/own-reviews';
import { load } from '@/lib/server/platform/http/load';
import { listOwnReviews } from '@/lib/server/reviews';
import { first, type ProjectProps } from '../../../props';

export const metadata = { title: 'My reviews' };

export default async function ReviewsPage({
  params,
  searchParams,
}: ProjectProps): Promise<ReactNode> {
  const { project } = await params;
  const cursor = first((await searchParams).cursor);
  return <OwnReviews project={project} page={await load(listOwnReviews, { project, cursor })} />;
}
