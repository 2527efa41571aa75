import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import type { RunFilter } from '@/lib/core/api/run-table';
import type { StartSet, TaskSet } from '@/lib/core/insights/run-sets';
import { TASK_KINDS } from '@/lib/core/insights/tasks';
import { TASK_CHANGES } from '@/lib/core/insights/versions';
import type { Policy } from '@/lib/core/protocol/policy';
import { importFiles, newProject } from '@/test/support/imports';
import { decisive, seedMember, seedReview, seedRun } from '@/test/support/seed';
import {
  downloadTasks,
  downloadVersions,
  getParting,
  getShares,
  getStarts,
  getVersions,
  listTasks,
} from '.';
import { storeDiagnoses } from '../labels/store-diagnoses';
import { db, transaction } from '../platform/db';
import { insertProject } from '../projects/projects';
import { listRuns } from '../runs';
import { updateSigns } from './store-signs';

const OUTCOMES = { S: 'succeeded', F: 'failed', '?': 'unknown' } as const;

/** A project with a task for each text such as "SF?", whose letters are its trials from 0. */
async function withTasks(tasks: string[], policy: Partial<Policy> = {}) {
  const project = await newProject(policy);
  const runs = [];
  for (const [task, letters] of tasks.entries()) {
    for (const [trial, letter] of [...letters].entries()) {
      const outcome = OUTCOMES[letter as keyof typeof OUTCOMES];
      // The first task is known only by its text.
      const names = task ? { taskId: `t${task}` } : { task: 'Book the ferry' };
      runs.push(await seedRun(project, { ...names, trial: String(trial), outcome }));
    }
  }
  const lead = await seedMember(project, 'lead');
  const scope = { project: project.slug };
  const opened = async (filter: RunFilter) => (await listRuns(lead, { ...scope, ...filter })).total;
  const inSet = (set: TaskSet, more?: RunFilter) => opened({ tasks: JSON.stringify(set), ...more });
  return { project, runs, lead, scope, opened, inSet };
}

describe('tasks by trials', () => {
  it('counts, pages and downloads tasks, and each count opens its runs', async () => {
    const { lead, scope, opened, inSet } = await withTasks(['SF', 'FFF', 'SS?', '?', 'FFS']);
    const first = await listTasks(lead, { ...scope, limit: 2 });
    expect(first.summary).toMatchObject({
      count: 5,
      alwaysFail: 1,
      mixed: 2,
      alwaysSucceed: 1,
      unknown: 1,
    });
    expect(
      first.items.map(({ task, trials }) => [task, trials.map(({ outcome }) => outcome)]),
    ).toEqual([
      ['t1', ['failed', 'failed', 'failed']],
      ['t4', ['failed', 'failed', 'succeeded']],
    ]);
    const [ferry] = (await listTasks(lead, { ...scope, cursor: first.nextCursor! })).items;
    expect(ferry).toMatchObject({ taskId: null, text: 'Book the ferry', kind: 'mixed' });
    expect(await opened({ taskKey: ferry!.task })).toBe(2);
    expect(await Promise.all(TASK_KINDS.map((kind) => inSet({ kind })))).toEqual([3, 5, 3, 1]);
    expect(await inSet({ kind: 'mixed' }, { outcome: 'failed' })).toBe(3);
    expect(await inSet({ kind: 'alwaysFail', among: { trial: '1' } })).toBe(3);
    await expect(inSet({ kind: 'any', among: { nonsense: '1' } })).rejects.toThrow('tasks:');
    expect(await text((await downloadTasks(lead, scope)).body)).toContain('t2,,,2,0,1');
    expect((await getParting(lead, { ...scope, run: ferry!.failure! })).parting).toMatchObject({
      ...{ by: 'nothing', failed: { trial: '1' }, succeeded: { trial: '0' } },
    });
  });

  it('keeps versions apart in pass^k, and parts a failure from its own version', async () => {
    const { lead, scope, runs, opened } = await withTasks(['SSFS']);
    const ids = runs.slice(2).map(({ id }) => id);
    await db().run.updateMany({ where: { id: { in: ids } }, data: { metadata: { version: 2 } } });
    const { agents } = (await listTasks(lead, scope)).summary;
    expect(agents.map(({ version, passK }) => [version, passK.map(({ value }) => value)])).toEqual([
      ['2', [0.5, 0]],
      [null, [1, 1]],
    ]);
    expect(await opened({ fields: '{"version":"2"}' })).toBe(agents[0]!.runs);
    const { parting } = await getParting(lead, { ...scope, run: runs[2]!.digest });
    expect(parting?.succeeded).toMatchObject({ trial: '3', version: '2' });
  });

  it('tells nothing of outcomes that the project hides', async () => {
    const { lead, scope, runs, inSet } = await withTasks(['FS', 'FF'], { showOutcome: false });
    expect(await listTasks(lead, scope)).toMatchObject({
      hidden: 4,
      items: [],
      summary: { count: 0 },
    });
    expect((await getVersions(lead, scope)).compared).toMatchObject({
      items: [],
      leftOut: { hidden: 4 },
    });
    expect(await getParting(lead, { ...scope, run: runs[0]!.digest })).toEqual({ parting: null });
    expect(await inSet({ kind: 'mixed' })).toBe(0);
    expect((await getStarts(lead, scope)).leftOut.hidden).toBe(4);
  });
});

describe('two versions', () => {
  it('pairs trials by task, and each count opens its runs', async () => {
    const { lead, scope, inSet } = await withTasks(['FS', 'FS', 'SF', 'SSF', 'F', '?S']);
    const { versions, comparison, leftOut } = (await getVersions(lead, scope)).compared!;
    expect(versions).toEqual({ by: 'trial', before: '0', after: '1' });
    expect(comparison.tasks).toEqual({
      fixed: 2,
      regressed: 1,
      same: 1,
      onlyBefore: 1,
      onlyAfter: 1,
    });
    expect(leftOut.unknown).toBe(1);
    expect(await Promise.all(TASK_CHANGES.map((kind) => inSet({ ...versions, kind })))).toEqual([
      2, 4, 2, 1, 1,
    ]);
    expect(await inSet({ ...versions, kind: 'paired', side: 'after' })).toBe(4);
    expect(await text((await downloadVersions(lead, scope)).body)).toContain(
      't2,regressed,trial,0,1,1,1,0,1',
    );
  });

  it('compares a version with the runs that have none, and counts modes only in runs in view', async () => {
    const { project, runs, lead, scope, inSet } = await withTasks(Array(7).fill('FF'));
    const ids = runs.filter(({ trial }) => trial === '1').map(({ id }) => id);
    await db().run.updateMany({ where: { id: { in: ids } }, data: { metadata: { version: 2 } } });
    await updateSigns(project.id);
    const [mode, sign] = ['a'.repeat(12), { name: 'Books twice' }];
    await db().sign.deleteMany({ where: { run: { projectId: project.id } } });
    await db().sign.createMany({
      data: ids.map((runId) => ({ runId, mode, sign, usesGrading: false })),
    });
    expect((await getVersions(lead, scope)).compared).toMatchObject({
      comparison: { modes: [] },
      leftOut: { ofModes: 14 },
    });

    await db().exposure.createMany({
      data: runs.map(({ id }) => ({ runId: id, userId: lead.id })),
    });
    const { versions, comparison } = (await getVersions(lead, scope)).compared!;
    expect(versions).toEqual({ by: 'version', before: '', after: '2' });
    expect(comparison.modes).toMatchObject([
      { name: 'Books twice', change: 'rose', after: { hits: 7 } },
    ]);
    expect(
      await inSet({ ...versions, kind: 'paired', side: 'after', inModes: true }, { mode }),
    ).toBe(7);
  });
});

it("keeps people's labels and a method's diagnoses apart, and leaves out runs in review", async () => {
  const { project, runs, lead, scope, opened } = await withTasks(['FFFF'], { reviewers: 1 });
  const ids = runs.map(({ id }) => id);
  for (const id of ids.slice(0, 2)) await seedReview(project, { id }, 'Annotator', decisive(2));
  await seedReview(project, runs[2]!, 'Annotator', {
    verdict: 'no_failure',
    steps: [],
    findings: [],
  });
  const diagnosis = { ...decisive(9), origin: 'model' as const, source: 'judge', quotes: [] };
  await storeDiagnoses(
    db(),
    project.id,
    ids.slice(1).map((runId) => ({ runId, diagnosis })),
  );
  const inSet = (set: StartSet) => opened({ start: JSON.stringify(set) });

  const people = await getStarts(lead, scope);
  expect(people).toMatchObject({
    from: 'people',
    runs: 2,
    leftOut: { noStep: 1, unlabelled: 0, hidden: 1 },
  });
  expect(people.counts).toMatchObject({
    actor: [{ name: 'assistant', runs: 2 }],
    tool: [{ value: null, runs: 2 }],
  });
  expect(people.counts.position[1]?.runs).toBe(2);
  const judge = await getStarts(lead, { ...scope, from: 'method:judge' });
  expect(judge).toMatchObject({
    runs: 2,
    counts: { actor: [{ name: 'user' }] },
    leftOut: { unlabelled: 1 },
  });
  expect(await inSet({ from: 'method:judge', facet: 'position', value: '8' })).toBe(2);
  expect(await inSet({ from: 'people', facet: 'tool', value: null })).toBe(2);
  expect(await inSet({ from: 'people', facet: 'step', value: null })).toBe(1);
});

it('counts and names the classes at which failures start as Shares does', async () => {
  const { project, runs, lead, scope, opened } = await withTasks(['FF']);
  const answers = [
    { taxonomy: 'agentrx', failureClass: 'invention-of-new-information' },
    { taxonomy: undefined, failureClass: 'factuality' },
  ].map((named) => ({
    ...decisive(9),
    ...named,
    origin: 'model' as const,
    source: 'judge',
    quotes: [],
  }));
  await storeDiagnoses(
    db(),
    project.id,
    answers.map((diagnosis, at) => ({ runId: runs[at]!.id, diagnosis })),
  );
  await db().exposure.createMany({ data: runs.map(({ id }) => ({ runId: id, userId: lead.id })) });

  const { counts, from } = await getStarts(lead, scope);
  expect(counts.class).toEqual([{ value: 'factuality', name: 'Factuality', runs: 2 }]);
  expect((await getShares(lead, scope)).shares).toContainEqual(
    expect.objectContaining({ key: 'factuality', name: 'Factuality' }),
  );
  const inClass = (value: string) =>
    opened({ start: JSON.stringify({ from, facet: 'class', value }) });
  expect([await inClass('factuality'), await inClass('invention-of-new-information')]).toEqual([
    2, 1,
  ]);
});

it('starts from the diagnoses until people have labelled half as many runs', async () => {
  const { project, runs, lead, scope } = await withTasks(['FFFF'], { reviewers: 1 });
  const diagnosis = { ...decisive(9), origin: 'model' as const, source: 'judge', quotes: [] };
  await storeDiagnoses(
    db(),
    project.id,
    runs.map(({ id }) => ({ runId: id, diagnosis })),
  );
  await db().exposure.createMany({ data: runs.map(({ id }) => ({ runId: id, userId: lead.id })) });
  await seedReview(project, runs[0]!, 'Annotator', decisive(2));
  expect(await getStarts(lead, scope)).toMatchObject({ from: 'method:judge', runs: 4 });
  await seedReview(project, runs[1]!, 'Annotator', decisive(2));
  expect(await getStarts(lead, scope)).toMatchObject({ from: 'people', runs: 2 });
});

const DATA = process.env.FAULTLINE_TEST_DATA;

it.skipIf(!DATA)(
  "gives tau-bench's figures, and calls no two trials a change",
  { timeout: 120_000 },
  async () => {
    const project = await transaction((tx) =>
      insertProject(tx, { name: 'Airline', members: [], exploratory: true }),
    );
    await importFiles(project, [join(DATA!, 'tau-bench')]);
    await updateSigns(project.id);
    const [lead, scope] = [await seedMember(project, 'lead'), { project: project.slug }];
    const { summary } = await listTasks(lead, scope);
    expect(summary).toMatchObject({ alwaysFail: 14, alwaysSucceed: 10, mixed: 26 });
    expect(summary.passK.map((each) => each.toFixed(4))).toEqual([
      '0.4200',
      '0.2733',
      '0.2200',
      '0.2000',
    ]);
    expect((await getVersions(lead, scope)).compared?.comparison.tasks).toMatchObject({
      fixed: 10,
      regressed: 9,
    });
    for (const [before, after] of ['01', '02', '03', '12', '13', '23'].map((pair) => [...pair])) {
      const { success, modes } = (await getVersions(lead, { ...scope, by: 'trial', before, after }))
        .compared!.comparison;
      expect(modes.length).toBeGreaterThan(5);
      expect([success, ...modes].filter(({ change }) => change !== 'none')).toEqual([]);
    }
  },
);
