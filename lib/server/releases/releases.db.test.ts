import { buffer } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { fromBufferPromise } from 'yauzl';
import type { InputOf } from '@/lib/core/api/routes';
import { verifyRelease } from '@/lib/formats/release/verify';
import { releaseFiles, scratchFolder } from '@/test/support/release-input';
import {
  decisive,
  plainSteps,
  seedMember,
  seedProject,
  seedReview,
  seedRun,
} from '@/test/support/seed';
import { drawBatch } from '../campaigns';
import { listSources, updateSource } from '../imports';
import { settleRuns } from '../labels/settle-runs';
import { OPERATOR, type Project } from '../platform/context';
import { db, json } from '../platform/db';
import { updatePolicy } from '../projects';
import { confirmRuling, submitRuling } from '../rulings';
import { runJobNow } from '../serve/jobs';
import * as releases from '.';
import { writeReleaseToFolder } from './cut-release';
import { withSnapshot } from './snapshot';

async function copyOf(id: string) {
  const folder = await scratchFolder();
  return { manifest: await writeReleaseToFolder(id, folder), ...releaseFiles(folder) };
}

async function cut(
  project: Project,
  name: string,
  more: Partial<InputOf<'POST /projects/{project}/releases'>> = {},
) {
  const { id, job } = await releases.cutRelease(OPERATOR, { project: project.slug, name, ...more });
  expect(await runJobNow(job.id)).toMatchObject({ status: 'succeeded', error: null });
  return { id, ...(await copyOf(id)) };
}

/** One run in each state that matters to a release. */
async function campaign() {
  const project = await seedProject();
  const [a, b] = [await seedMember(project, 'annotator'), await seedMember(project, 'annotator')];
  const judge = await seedMember(project, 'adjudicator');
  const reviewed = async (sourceId: string, ...steps: number[]) => {
    const run = await seedRun(project, { sourceId });
    for (const [index, step] of steps.entries()) {
      const findings = [{ step, description: `Seen in ${sourceId}` }];
      await seedReview(project, run, [a, b][index]!, decisive(step, { findings }));
    }
    return run;
  };
  const rule = async (run: { id: number }, step: number) => {
    await db().ruling.updateMany({ where: { runId: run.id }, data: { status: 'superseded' } });
    const answer = json(decisive(step));
    await db().ruling.create({
      data: {
        projectId: project.id,
        runId: run.id,
        userId: judge.id,
        answer,
        rationale: 'The earlier one.',
      },
    });
    await settleRuns(db(), project, [run.id]);
  };
  const runs = {
    agreed: await reviewed('agreed', 3, 3),
    ruled: await reviewed('ruled', 2, 6),
    disputed: await reviewed('disputed', 1, 9),
    open: await reviewed('open', 4),
    fine: await seedRun(project, { sourceId: 'fine', outcome: 'succeeded' }),
  };
  await rule(runs.ruled, 2);
  return { project, people: [a, b, judge], runs, rule };
}

describe('cutting a release', () => {
  it('holds settled and successful runs, and counts the rest by reason', async () => {
    const release = await cut((await campaign()).project, 'v1');
    expect((await verifyRelease(release.folder)).problems).toEqual([]);
    const runs = await release.lines('runs.jsonl');
    expect(Object.fromEntries(runs.map((run) => [run.sourceId, run.labels[0]?.steps]))).toEqual({
      agreed: [3],
      ruled: [2],
      fine: undefined,
    });
    expect(release.manifest).toMatchObject({
      counts: { reviews: 4, rulings: 1, bases: { agreed: 1, ruled: 1 } },
      leftOut: { awaitingReview: 1, awaitingAdjudication: 1, notQueued: 0, excluded: 0 },
    });
    expect(await release.text('README.md')).toMatch(/Same step \| 33\.3% \(.*n = 3\)/);
  });

  it('holds no review of a run that is still open, even a successful one', async () => {
    const { project, runs, people } = await campaign();
    await db().run.update({ where: { id: runs.fine.id }, data: { reviewsWanted: 2 } });
    await seedReview(
      project,
      runs.fine,
      people[0]!,
      decisive(1, { shouldHave: 'Seen in open control' }),
    );
    const release = await cut(project, 'v1');
    expect(await release.holding('Seen in open')).toEqual([]);
    expect(await release.holding('Seen in agreed')).toContain('reviews.jsonl');
  });

  it('gives away no control while its batch is in review, and counts none in a rate', async () => {
    const project = await seedProject();
    const [failed, control] = [
      await seedRun(project, { benchmark: 'retail' }),
      await seedRun(project, { benchmark: 'retail', outcome: 'succeeded' }),
    ];
    await drawBatch(OPERATOR, {
      ...{ project: project.slug, name: 'Pilot', size: 1, seed: 1, reviewers: 1 },
      ...{ controlShare: 1, stratifyBy: ['benchmark'] },
    });
    await seedReview(project, failed, 'One', decisive(2));
    const early = await cut(project, 'v1');
    expect(await early.holding(control.digest)).toEqual([]);
    expect(early.manifest.leftOut.awaitingReview).toBe(1);
    expect(await early.holding('retail: 1 of 1')).toEqual([]);

    await seedReview(project, control, 'One', { verdict: 'no_failure', steps: [], findings: [] });
    const datasheet = await (await cut(project, 'v2')).text('README.md');
    expect(datasheet).toContain('retail: 1 of 1');
    expect(datasheet).toContain('| Runs with a final label | 2 |');
    expect(datasheet).toContain('| Compound rate | 0.0% (0 of 1) |');
  });

  it('holds no proposal that was never confirmed', async () => {
    const { project, runs, people } = await campaign();
    await updatePolicy(OPERATOR, { project: project.slug, policy: { consensus: true } });
    const target = { project: project.slug, run: runs.disputed.digest };
    await submitRuling(people[0]!, { ...target, answer: decisive(1), rationale: 'Turned down' });
    await submitRuling(people[1]!, { ...target, answer: decisive(9), rationale: 'Accepted' });
    const { id } = await db().ruling.findFirstOrThrow({ where: { rationale: 'Accepted' } });
    await confirmRuling(people[0]!, { ...target, ruling: id });

    const release = await cut(project, 'v1');
    expect(await release.holding('Turned down')).toEqual([]);
    expect(await release.holding('Accepted')).toContain('rulings.jsonl');
  });

  it('names people only by pseudonyms, which join findings to reviews', async () => {
    const { project, people } = await campaign();
    const release = await cut(project, 'v1');
    for (const text of [
      project.secret,
      ...people.flatMap(({ id, name, email }) => [id, name, email]),
    ]) {
      expect(await release.holding(text)).toEqual([]);
    }
    const annotators = new Set(
      (await release.lines('reviews.jsonl')).map((line) => line.annotator),
    );
    const agreed = (await release.lines('labels.jsonl')).find((line) => line.basis === 'agreed');
    expect(annotators.size).toBe(2);
    expect(new Set(agreed.findings.map((finding: { credit: string }) => finding.credit))).toEqual(
      annotators,
    );
  });

  it('gives the same data for the same state, and is untouched by later edits', async () => {
    const { project, runs, rule } = await campaign();
    const first = await cut(project, 'v1');
    expect((await cut(project, 'v1-again')).manifest.dataDigest).toBe(first.manifest.dataDigest);

    await rule(runs.ruled, 6);
    await rule(runs.disputed, 1);
    await cut(project, 'v2');
    expect(await (await copyOf(first.id)).text('labels.jsonl')).toBe(
      await first.text('labels.jsonl'),
    );
    expect(
      await releases.compareReleases(OPERATOR, { project: project.slug, from: 'v1', to: 'v2' }),
    ).toMatchObject({
      added: 1,
      changed: 1,
      unchanged: 2,
      runs: [{ sourceId: 'ruled', changes: ['steps'] }, { sourceId: 'disputed' }],
    });
    await expect(cut(project, 'v1')).rejects.toThrow(/never changes/);
    await expect(
      db().release.update({ where: { id: first.id }, data: { digest: 'x' } }),
    ).rejects.toThrow(/cannot be changed/);
  });

  it('does not see what is submitted while it is being read', async () => {
    const { project, runs, rule } = await campaign();
    const job = {
      id: '',
      projectId: project.id,
      userId: null,
      attempt: 1,
      progress() {},
      signal: new AbortController().signal,
    };
    const choices = { name: 'v1', splits: { seed: 0, validation: 0, test: 0 } };
    const steps = await withSnapshot(
      { projectId: project.id, choices, job, passes: [''] },
      async (snapshot) => {
        await rule(runs.ruled, 6);
        for await (const { run, final } of snapshot.entries())
          if (run.sourceId === 'ruled') return final?.steps;
      },
    );
    expect(steps).toEqual([2]);
  });

  it('keeps the last split settings, and a split whose run has since gained a task id', async () => {
    const project = await seedProject();
    for (let n = 0; n < 12; n++) await seedRun(project, { outcome: 'succeeded' });
    const splits = { seed: 7, validation: 30, test: 30 };
    const first = await cut(project, 'v1', { splits });
    await db()
      .$executeRaw`UPDATE "Run" SET "taskId" = "sourceId" WHERE "projectId" = ${project.id}`;
    const second = await cut(project, 'v2');
    const places = async (release: typeof first) =>
      (await release.lines('runs.jsonl')).map((run) => run.split);
    expect(second.manifest.splits).toEqual(splits);
    expect(await places(second)).toEqual(await places(first));
  });

  it('keeps the split of a run that missed a release, and after other settings were tried', async () => {
    const project = await seedProject();
    for (let n = 0; n < 20; n++) await seedRun(project, { outcome: 'succeeded' });
    const splits = { seed: 7, validation: 30, test: 30 };
    const places = async (name: string, settings = splits) => {
      const lines = await (await cut(project, name, { splits: settings })).lines('splits.jsonl');
      return Object.fromEntries(lines.map(({ run, split }) => [run, split]));
    };
    const first = await places('v1');
    const where = { projectId: project.id, digest: { in: Object.keys(first) } };
    await db().run.updateMany({ where, data: { state: 'excluded' } });
    await seedRun(project, { outcome: 'succeeded' });
    await places('v2');
    await places('trial', { ...splits, seed: 8 });
    await db().run.updateMany({ where, data: { state: 'unqueued' } });
    await db()
      .$executeRaw`UPDATE "Run" SET "taskId" = "sourceId" WHERE "projectId" = ${project.id}`;
    expect(await places('v3')).toMatchObject(first);
  });

  it('fails with the reason when there is nothing to release, and frees the name', async () => {
    const project = await seedProject();
    await seedRun(project);
    const { job } = await releases.cutRelease(OPERATOR, { project: project.slug, name: 'v1' });
    expect((await runJobNow(job.id)).error).toMatch(/nothing to release.*1 awaiting review/);
    await seedRun(project, { outcome: 'succeeded' });
    expect((await cut(project, 'v1')).manifest.counts.runs).toBe(1);
  });

  it('follows the terms that the lead gave a source', async () => {
    const { project } = await campaign();
    const [source] = (await listSources(OPERATOR, { project: project.slug })).items;
    const terms = { source: source!.id, licence: 'Internal', mayReshare: false };
    await updateSource(OPERATOR, { project: project.slug, ...terms });
    await expect(
      updateSource(OPERATOR, { project: (await seedProject()).slug, ...terms }),
    ).rejects.toThrow(/no such source/);
    const release = await cut(project, 'v1');
    expect(await release.holding('Message 1')).toEqual([]);
    expect(release.manifest).toMatchObject({
      counts: { labels: 2, withheld: 3 },
      sources: [{ licence: 'Internal', mayTrain: true }],
    });
  });

  it('redacts what the lead picks from a scan, and leaves the run as it was', async () => {
    const project = await seedProject();
    const steps = plainSteps(2);
    steps[1]!.parts = [{ type: 'text', text: 'Wrote to customer_4821@example.org' }];
    await seedRun(project, { steps, outcome: 'succeeded' });
    const { job } = await releases.startReleaseScan(OPERATOR, { project: project.slug });
    await runJobNow(job.id);
    const { hits } = await releases.getReleaseScan(OPERATOR, {
      project: project.slug,
      job: job.id,
    });
    const redacted = await cut(project, 'v1', { redact: { hits: hits.map((hit) => hit.id) } });
    expect(await redacted.holding('customer_4821')).toEqual([]);
    const [mask] = (await releases.previewRelease(OPERATOR, { project: project.slug })).masks;
    await releases.removeMask(OPERATOR, { project: project.slug, mask: mask!.id });
    expect(await (await cut(project, 'v2')).holding('customer_4821')).toContain('runs.jsonl');
    expect(
      (await releases.getRelease(OPERATOR, { project: project.slug, release: 'v2' })).unredacted,
    ).toEqual({ email: 1 });
  });
});

describe('downloading a release', () => {
  it('gives every file in one archive, or one by its path, and only within its project', async () => {
    const { project } = await campaign();
    const release = await cut(project, 'v1');
    const download = async (more: object) =>
      buffer(
        (
          await releases.downloadRelease(OPERATOR, {
            project: project.slug,
            release: release.id,
            ...more,
          })
        ).body,
      );
    expect((await fromBufferPromise(await download({}))).entryCount).toBe(
      release.manifest.files.length,
    );
    expect(String(await download({ path: 'labels.jsonl' }))).toBe(
      await release.text('labels.jsonl'),
    );
    await expect(download({ path: 'other.jsonl' })).rejects.toThrow(/has no file/);
    await expect(download({ project: (await seedProject()).slug })).rejects.toThrow(/no release/);
  });

  it('warns a lead who could still review one of its runs, and so does a comparison', async () => {
    const { project, runs } = await campaign();
    await cut(project, 'v1');
    const lead = await seedMember(project, 'lead', 'annotator');
    const leaseUntil = new Date(Date.now() + 60_000);
    await db().assignment.create({
      data: {
        projectId: project.id,
        runId: runs.ruled.id,
        userId: lead.id,
        kind: 'calibration',
        leaseUntil,
      },
    });
    const input = { project: project.slug, release: 'v1', path: 'README.md' };
    const refused = { code: 'would_unblind' };
    await expect(releases.downloadRelease(lead, input)).rejects.toMatchObject(refused);
    await expect(
      releases.compareReleases(lead, { ...input, from: 'v1', to: 'v1' }),
    ).rejects.toMatchObject(refused);

    await releases.downloadRelease(lead, { ...input, unblind: true });
    const seen = await db().exposure.findMany({
      where: { userId: lead.id },
      orderBy: { runId: 'asc' },
    });
    expect(seen.map(({ runId }) => runId)).toEqual([runs.agreed.id, runs.ruled.id]);
  });
});
