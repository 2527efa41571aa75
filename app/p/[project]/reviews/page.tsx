import { OwnReviews } from '@/components/review/own-reviews';
import { load } from '@/lib/server/platform/http/load';
import { listOwnReviews } from '@/lib/server/reviews';
import { projectPage } from '../../../props';

export const metadata = { title: 'My reviews' };

export default projectPage(async ({ project, query }) => {
  const cursor = query.cursor;
  return <OwnReviews project={project} page={await load(listOwnReviews, { project, cursor })} />;
});
