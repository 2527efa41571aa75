import { describe, expect, it } from 'vitest';
import type { Run } from '@/lib/core/trace/run';
import { blindRun } from '@/lib/eval/method';
import { loadRuns } from '@/lib/formats';
import { decodedRelease } from '@/test/support/decoded-release';
import { gradedRun, GRADING, POINTER, store, USAGE } from '@/test/support/graded-runs';
import { scratchFolder } from '@/test/support/release-input';
import { decisive, seedProject, seedReview } from '@/test/support/seed';
import { OPERATOR } from '../platform/context';
import { runJobNow } from '../serve/jobs';
import { cutRelease } from '.';
import { writeReleaseToFolder } from './cut-release';

async function release(run: Run, texts: string[] = []) {
  const project = await seedProject({ reviewers: 1 });
  const { key } = (await store(project, run)).runs[0]!;
  await seedReview(
    project,
    { id: key },
    'Data set',
    decisive(2, { shouldHave: 'Go to Tobermory.' }),
  );
  const input = { project: project.slug, name: 'v1', redact: { texts } };
  const { id, job } = await cutRelease(OPERATOR, input);
  expect(await runJobNow(job.id)).toMatchObject({ status: 'succeeded', error: null });
  const folder = await scratchFolder();
  await writeReleaseToFolder(id, folder);
  const read = async () => (await loadRuns([folder])).runs[0]!;
  return { read, holding: await decodedRelease(folder) };
}

describe('a release', () => {
  it('reads back with its grading and usage, and a method is given no grading', async () => {
    const given = gradedRun('a');
    const run = await (await release(given)).read();
    expect([run.id, run.grading]).toEqual([given.id, GRADING]);
    expect(run.steps[1]).toMatchObject({ usage: USAGE, pointer: POINTER });
    for (const withReference of [false, true]) {
      expect(JSON.stringify(blindRun(run, withReference))).not.toContain('graded');
    }
  });

  it('masks every part of a grading, and leaves a time valid', async () => {
    const expected = { id: 'Falcon', type: 'Falcon', Falcon: 1, phone: 5550123999 };
    const item = { name: 'Falcon', passed: false, steps: [], explanation: 'Falcon' };
    const grading = [{ ...item, expected, actual: [{ role: 'Falcon' }] }];
    const secrets = ['Falcon', '5550123999'];
    const { read, holding } = await release(gradedRun('a', { grading }), [...secrets, '2025-03']);
    expect(secrets.flatMap(holding)).toEqual([]);
    const run = await read();
    expect(run.grading).toMatchObject([{ name: '██████', expected: { id: '██████' } }]);
    expect(run.steps[1]!.usage).toEqual(USAGE);
  });

  it('withholds them with a trace, and the expected answer from its labels', async () => {
    const grading = [...GRADING, { name: 'Port', passed: false, expected: 'Tobermory', steps: [] }];
    const source = { name: 'Private', mayReshare: false };
    const { holding } = await release(gradedRun('a', { grading, source }));
    expect(holding('Go to […]')).toContain('labels.jsonl');
    expect(['graded', 'Tobermory', USAGE.startedAt].flatMap(holding)).toEqual([]);
  });
});
