import { expect, it } from 'vitest';
import { KNOWN_FIELDS } from '@/test/support/known-fields';
import { attempt } from '@/test/support/sample-input';
import { decisive, seedMember, seedProject, seedReview, seedRun } from '@/test/support/seed';
import { inviteMember } from './accounts';
import { putBlob } from './platform/blobs';
import { db } from './platform/db';
import { cutRelease } from './releases';
import { ALL_OPERATIONS } from './serve/all-operations';
import { runJobNow } from './serve/jobs';

const SECRET = 'zq-other-project';

/** A project with one of everything, and the ids by which its own members reach each. */
async function furnishedProject() {
  const project = await seedProject({}, 'Theirs');
  const projectId = project.id;
  const scope = { project: project.slug };
  const lead = await seedMember(project, 'lead');
  const run = await seedRun(project, { task: SECRET });
  for (const source of ['One', 'Two'])
    await seedReview(project, run, source, decisive(2, { shouldHave: SECRET }));
  const { digest, size } = await putBlob(Buffer.from(SECRET));
  await db().image.create({ data: { projectId, digest, size, mediaType: 'image/png' } });
  const release = await cutRelease(lead, { ...scope, name: 'v1', notes: SECRET });
  expect((await runJobNow(release.job.id)).status).toBe('succeeded');
  const files = { create: { path: 'runs.json', digest, size } };
  return {
    run: run.digest,
    digest,
    release: release.name,
    job: release.job.id,
    user: lead.id,
    source: run.sourceKey,
    path: 'runs.json',
    import: (await db().import.create({ data: { projectId, files } })).id,
    evaluation: (await db().evaluation.create({ data: { projectId, releaseId: release.id } })).id,
    invitation: (await inviteMember(lead, { ...scope, roles: ['lead'] })).id,
  };
}

it("reaches nothing of another project through one's own", async () => {
  const theirs = await furnishedProject();
  const own = await seedProject({}, 'Ours');
  const member = await seedMember(own, 'annotator', 'adjudicator', 'lead');
  const known = { ...KNOWN_FIELDS, ...theirs, project: own.slug };

  const refused: string[] = [];
  for (const operation of ALL_OPERATIONS) {
    const { id, route } = operation.contract;
    const { code, text } = await attempt(operation, member, known);
    expect(text, id).not.toContain(SECRET);
    if (!Object.keys(theirs).some((name) => route.includes(`{${name}}`))) continue;
    expect(code, id).toBe('not_found');
    refused.push(id);
  }
  expect(refused.length).toBeGreaterThan(40);
});
