import { expect, it } from 'vitest';
import { releaseFiles, scratchFolder } from '@/test/support/release-input';
import { decisive, seedProject, seedReview, seedRun } from '@/test/support/seed';
import { OPERATOR } from '../platform/context';
import { db } from '../platform/db';
import { runJobNow } from '../serve/jobs';
import { cutRelease, writeReleaseToFolder } from './cut-release';

it('dates a release by the newest thing in it, and not by the clock', async () => {
  const project = await seedProject();
  const [released, open] = [await seedRun(project), await seedRun(project)];
  for (const source of ['One', 'Two']) await seedReview(project, released, source, decisive(2));
  await seedReview(project, open, 'One', decisive(2));
  const [createdAt, submittedAt] = [new Date('2025-01-02'), new Date('2025-03-04T23:59:00Z')];
  await db().run.update({ where: { id: released.id }, data: { createdAt } });
  await db().review.updateMany({ where: { runId: released.id }, data: { submittedAt } });

  const { id, job } = await cutRelease(OPERATOR, { project: project.slug, name: 'v1' });
  await runJobNow(job.id);
  const folder = await scratchFolder();
  await writeReleaseToFolder(id, folder);
  const { datePublished } = JSON.parse(await releaseFiles(folder).text('croissant.json'));
  expect(datePublished).toBe('2025-03-04');
});
