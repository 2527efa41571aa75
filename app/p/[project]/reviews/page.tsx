import type { ReactNode } from 'react';
import { readAddress } from '@/app/props';
import { OwnReviews } from '@/components/review/own-reviews';
import { load } from '@/lib/server/platform/http/load';
import { listOwnReviews } from '@/lib/server/reviews';
import type { ProjectProps } from '../../../props';

export const metadata = { title: 'My reviews' };

export default async function ReviewsPage(props: ProjectProps): Promise<ReactNode> {
  const { project, query } = await readAddress(props);
  const cursor = query.cursor;
  return <OwnReviews project={project} page={await load(listOwnReviews, { project, cursor })} />;
}
