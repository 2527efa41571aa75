import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { DEFAULT_TAXONOMY } from '@/lib/core/labels/taxonomy-presets';
import type { Policy } from '@/lib/core/protocol/policy';
import { chatRun } from '@/test/support/chat-runs';
import { pauseWrites } from '@/test/support/faults';
import { importFiles, manyRuns, newProject } from '@/test/support/imports';
import { decisive, seedMember } from '@/test/support/seed';
import { setMemberRoles } from '../accounts';
import { dequeueRuns, drawBatch, queueRuns, setCalibration } from '../campaigns';
import { listImports, undoImport } from '../imports';
import { openRunLabels } from '../labels';
import { settleRuns } from '../labels/settle-runs';
import { unblind } from '../labels/unblind';
import {
  deleteProject,
  getProject,
  previewPolicy,
  publishGuideline,
  showHeldLabels,
  startDualReview,
  updatePolicy,
} from '../projects';
import { withSnapshot } from '../releases/snapshot';
import { claimRun, saveDraft, submitReview } from '../reviews';
import { PERIODIC_TASKS } from '../serve/jobs';
import { loadProject } from './context';
import { databaseUrl, db, transaction } from './db';
import { PART } from './large-change';
import { holdProject, lockAlone } from './project-lock';

// No part is this quick, so all have the fewest runs, however fast the machine is.
PART.ms = 0;

/** A change that is held in its second part has done the first run, and not locked the last. */
const RUNS = 3 * PART.fewest + 5;
const PATIENT = { timeout: 20_000, interval: 10 };
const SAVED = /change is saved/;
const answer = decisive(2);
const own = (at: number) => ({
  id: 'own',
  name: 'Ours',
  classes: [{ id: 'loop', name: 'Loop', description: '', mapsTo: DEFAULT_TAXONOMY.classes[at].id }],
});

/** With `labelled`, each run has one review from a data set. */
async function campaign(policy: Partial<Policy> = {}, { labelled = true } = {}) {
  const project = await newProject(policy);
  const scope = { project: project.slug };
  const rows = Array.from({ length: RUNS }, (_, at) => `run-${at},a,2\n`).join('');
  const labels = labelled && { 'labels.csv': `run,annotator,step\n${rows}` };
  const files = { 'runs.jsonl': manyRuns(RUNS, { outcome: 'failed' }), ...labels };
  await importFiles(project, files, { stepBase: 1 });
  const where = { projectId: project.id };
  const rowsNow = () => db().run.findMany({ where, orderBy: { id: 'asc' } });
  const runs = await rowsNow();
  const [lead, a] = [await seedMember(project, 'lead'), await seedMember(project, 'annotator')];
  return {
    ...{ project, scope, where, runs, lead, a, rowsNow },
    first: runs[0],
    last: runs[RUNS - 1],
    setPolicy: (changes: Partial<Policy>, holdLabels = false) =>
      updatePolicy(lead, { ...scope, policy: changes, holdLabels }),
    counts: async () => [...new Set((await rowsNow()).map((run) => run.reviewsWanted))].sort(),
    /** Gives the reviewer a lease on this very run. */
    async lease(run) {
      const key = { ...where, runId: run.id, userId: a.id };
      await db().assignment.create({ data: { ...key, state: 'skipped', leaseUntil: new Date() } });
      await claimRun(a, { ...scope, run: run.digest });
    },
    submit: (run) => submitReview(a, { ...scope, run: run.digest, answer }),
  };
}

/** Starts a change, and returns once it is held at the first run of its second part. */
async function halfWay(c, start, write: 'UPDATE' | 'DELETE' = 'UPDATE', when = 'TRUE') {
  const Run = `OLD.id = ${c.runs[PART.fewest].id} AND ${when}`;
  const pause = await pauseWrites(databaseUrl(), write, { Run });
  onTestFinished(pause.resume);
  const ended = start().catch((error) => error);
  await vi.waitFor(async () => expect(await pause.held()).toBe(1), PATIENT);
  return {
    finish: () => pause.resume().then(() => ended),
    async crash() {
      await pause.cut();
      expect(await ended).toBeInstanceOf(Error);
      await pause.resume();
      return ended;
    },
  };
}

async function expectSettled(c) {
  expect(await db().largeChange.count({ where: c.where })).toBe(0);
  const stored = await c.rowsNow();
  const ids = stored.map(({ id }) => id);
  await settleRuns(db(), await loadProject(db(), c.project.id), ids);
  expect(stored).toEqual(await c.rowsNow());
}

const waitingForLock = () =>
  vi.waitFor(async () => {
    const waiting = await db().$queryRaw`SELECT 1 FROM pg_locks WHERE NOT granted AND objsubid = 2
      AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`;
    expect(waiting).not.toEqual([]);
  }, PATIENT);

const publish = (c, baseVersion: number) =>
  publishGuideline(c.lead, {
    ...{ ...c.scope, baseVersion, text: 'Text', note: 'Map' },
    taxonomy: own(baseVersion),
  });

const CHANGES = {
  'more reviewers': (c) => c.setPolicy({ reviewers: 4 }),
  'a remapped class': (c) => publish(c, 2),
  'a batch': (c) => drawBatch(c.lead, { ...c.scope, name: 'All', size: RUNS, seed: 1 }),
  'a batch that empties the queue': (c) =>
    drawBatch(c.lead, { ...c.scope, name: 'One', size: 1, seed: 1, onlyBatches: true }),
  queueing: (c) => queueRuns(c.lead, { ...c.scope, filter: {}, reviewers: 4 }),
  dequeueing: (c) => dequeueRuns(c.lead, { ...c.scope, filter: {} }),
  calibration: (c) =>
    setCalibration(c.lead, { ...c.scope, purpose: 'check', count: RUNS, unblind: true }),
};

test.each(Object.keys(CHANGES))('a reviewer works on while %s is half made', async (name) => {
  const c = await campaign({ reviewers: 3 });
  await publish(c, 1);
  await db().review.updateMany({ where: c.where, data: { taxonomy: 'own', failureClass: 'loop' } });
  await c.lease(c.first);
  await c.lease(c.last);
  const change = await halfWay(c, () => CHANGES[name](c));

  for (const { digest: run } of [c.first, c.last]) {
    const ours = decisive(2, { taxonomy: 'own', failureClass: 'loop' });
    await saveDraft(c.a, { ...c.scope, run, draft: ours });
    const reply = await submitReview(c.a, { ...c.scope, run, answer: ours });
    expect(reply.counted).toBe(true);
  }
  expect((await claimRun(c.a, c.scope)).assignment).not.toBeNull();

  expect(await change.finish()).not.toBeInstanceOf(Error);
  await expectSettled(c);
});

describe('a new reviewer count', () => {
  test('has the effect that its preview gave, added up over its parts', async () => {
    const c = await campaign();
    const asked = { ...c.scope, policy: { reviewers: 1 }, holdLabels: true };
    const { effect } = await previewPolicy(c.lead, asked);
    expect(effect.closed).toBe(RUNS);
    expect(await updatePolicy(c.lead, asked)).toMatchObject({ effect, heldBack: RUNS });

    const showing = await halfWay(c, () => showHeldLabels(c.lead, c.scope));
    expect((await claimRun(c.a, c.scope)).assignment).toBeNull();
    expect(await showing.finish()).toEqual({ shown: RUNS });
    expect(await db().review.count({ where: { ...c.where, lockedAt: null } })).toBe(0);
  });

  test('that is higher keeps a run open that it has not reached', async () => {
    const c = await campaign();
    await c.lease(c.last);
    const change = await halfWay(c, () => c.setPolicy({ reviewers: 3 }));
    await c.submit(c.last);
    const run = await db().run.findUnique({ where: { id: c.last.id } });
    expect(run).toMatchObject({ reviewsIn: 2, closedAt: null, labelsShown: false, openSlots: 1 });
    await change.finish();
    expect(await c.counts()).toEqual([3]);
  });

  test('that is lower hands out no run that it is about to close', async () => {
    const c = await campaign();
    const change = await halfWay(c, () => c.setPolicy({ reviewers: 1 }, true));
    expect((await claimRun(c.a, c.scope)).assignment).toBeNull();
    await expect(c.lease(c.last)).rejects.toThrow('no longer open to you');
    await change.finish();
    expect((await c.rowsNow()).filter((run) => run.labelsShown || !run.closedAt)).toEqual([]);
  });

  test('waits for the one before it, and holds up no reviewer by waiting', async () => {
    const c = await campaign();
    await c.lease(c.first);
    const change = await halfWay(c, () => c.setPolicy({ reviewers: 3 }));
    const second = c.setPolicy({ reviewers: 4 });
    await waitingForLock();
    expect((await c.submit(c.first)).counted).toBe(true);
    expect((await change.finish()).effect.recounted).toBe(RUNS);
    expect((await second).effect.recounted).toBe(RUNS);
    expect(await c.counts()).toEqual([4]);
  });
});

describe('a change whose process died', () => {
  async function abandoned() {
    const c = await campaign();
    await (await halfWay(c, () => c.setPolicy({ reviewers: 1 }))).crash();
    expect(await c.counts()).toEqual([1, 2]);
    return c;
  }

  test('is finished by the worker', async () => {
    const c = await abandoned();
    const task = PERIODIC_TASKS.find(({ name }) => name === 'finish-changes');
    expect(await task.hasWork()).toBe(true);
    expect((await getProject(c.lead, c.scope)).changing).toBe(true);
    await task.run();
    expect((await getProject(c.lead, c.scope)).changing).toBe(false);
    expect(await c.counts()).toEqual([1]);
    await expectSettled(c);
  });

  test('is finished before the next one', async () => {
    const c = await abandoned();
    expect((await c.setPolicy({ reviewers: 3 })).effect.reopened).toBe(RUNS);
    expect(await c.counts()).toEqual([3]);
  });

  test('is finished before an import', async () => {
    const c = await abandoned();
    await importFiles(c.project, { 'a.json': chatRun('more', { outcome: 'failed' }) });
    expect(await c.counts()).toEqual([1]);
  });

  test('is finished before a release is cut', async () => {
    const c = await abandoned();
    const job = { progress() {}, signal: new AbortController().signal };
    const choices = { name: 'v1', splits: { seed: 0, validation: 0, test: 0 } };
    const options = { projectId: c.project.id, choices, job, passes: [''] };
    expect(await withSnapshot(options, async (all) => all.labelledRuns)).toHaveLength(RUNS);
  });
});

describe('a change that fails half-way', () => {
  test.each(['more reviewers', 'a batch'])('says that it is saved: %s', async (name) => {
    const c = await campaign();
    const error = await (await halfWay(c, () => CHANGES[name](c))).crash();
    expect(error).toMatchObject({ code: 'unavailable', message: expect.stringMatching(SAVED) });
  });

  test('does not say so to the next one, which was only finishing it', async () => {
    const c = await campaign();
    await (await halfWay(c, () => c.setPolicy({ reviewers: 1 }))).crash();
    let next;
    // A process that has lost its turn, and still commits a part.
    await transaction(async (tx) => {
      await tx.largeChange.update({ where: c.where, data: { doneUpTo: { increment: 1 } } });
      next = c.setPolicy({ reviewers: 3 }).catch((error) => error);
      await vi.waitFor(async () => {
        const waiting = await tx.$queryRaw`SELECT 1 FROM pg_locks
          WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))`;
        expect(waiting).not.toEqual([]);
      }, PATIENT);
    });
    expect((await next).message).not.toMatch(SAVED);
    expect((await getProject(c.lead, c.scope)).policy.reviewers).toBe(1);
  });
});

test('an undo keeps a run that someone starts on while it is under way', async () => {
  const c = await campaign();
  const [{ id }] = (await listImports(c.lead, c.scope)).items;
  const undo = await halfWay(c, () => undoImport(c.lead, { ...c.scope, import: id }), 'DELETE');
  await c.lease(c.last);
  await c.submit(c.last);
  expect(await undo.finish()).toMatchObject({ goes: { runs: RUNS - 1 }, stays: { runs: 1 } });
  expect(await c.rowsNow()).toMatchObject([{ id: c.last.id, reviewsIn: 1, state: 'open' }]);
});

test('starting dual review shows no label of a run that it has not reached', async () => {
  const c = await campaign({ reviewers: 1 });
  await db().$executeRaw`ALTER TABLE "Project" DISABLE TRIGGER never_exploratory_again`;
  const data = { exploratory: true, policy: { reviewers: 2 } };
  await db().project.update({ where: { id: c.project.id }, data });
  await db().$executeRaw`ALTER TABLE "Project" ENABLE TRIGGER never_exploratory_again`;
  const both = await seedMember(c.project, 'lead', 'annotator');
  const start = () => startDualReview(c.lead, { ...c.scope, queue: true });
  const change = await halfWay(c, start, 'UPDATE', 'NEW."closedAt" IS NULL');

  await expect(openRunLabels(both, { ...c.scope, run: c.last.digest })).rejects.toMatchObject({
    code: 'would_unblind',
  });
  expect((await claimRun(both, c.scope)).assignment).not.toBeNull();
  await change.finish();
  expect(await c.counts()).toEqual([2]);
  await expectSettled(c);
});

test('nobody waits for a project that is being deleted, and a crash does not leave it', async () => {
  const c = await campaign({}, { labelled: false });
  const remove = () => deleteProject(c.lead, { ...c.scope, name: c.project.name });
  const change = await halfWay(c, remove, 'DELETE');
  await expect(claimRun(c.a, c.scope)).rejects.toMatchObject({ code: 'not_found' });
  await change.crash();
  await PERIODIC_TASKS.find(({ name }) => name === 'finish-changes').run();
  expect(await db().project.count({ where: { id: c.project.id } })).toBe(0);
});

describe('the project’s lock', () => {
  test('is not needed to save a draft', async () => {
    const c = await campaign({}, { labelled: false });
    await c.lease(c.first);
    await transaction(async (tx) => {
      await lockAlone({ db: tx, project: c.project });
      const saved = await saveDraft(c.a, { ...c.scope, run: c.first.digest, draft: answer });
      expect(saved).toEqual({ version: 1, leaseLost: false, review: null });
    });
  });

  test('lets a submit past a change that waits for a long write', async () => {
    const c = await campaign({}, { labelled: false });
    await c.lease(c.first);
    let change;
    await transaction(async (tx) => {
      await holdProject(tx, c.project);
      change = c.setPolicy({ reviewers: 3 });
      await waitingForLock();
      expect((await c.submit(c.first)).counted).toBe(true);
    });
    await change;
    expect(await c.counts()).toEqual([3]);
  });

  test('is not held while a former lead’s exposures are written', async () => {
    const c = await campaign({ reviewers: 1 });
    await importFiles(c.project, { 'a.json': chatRun('more', { outcome: 'failed' }) });
    const former = await seedMember(c.project, 'lead');
    const pause = await pauseWrites(databaseUrl(), 'INSERT', {
      Exposure: `NEW."runId" = ${c.last.id}`,
    });
    onTestFinished(pause.resume);
    const change = setMemberRoles(c.lead, { ...c.scope, user: former.id, roles: ['annotator'] });
    await vi.waitFor(async () => expect(await pause.held()).toBe(1), PATIENT);
    const { assignment } = await claimRun(c.a, c.scope);
    await c.submit({ digest: assignment.view.run.id });
    await pause.resume();
    await change;
    // The run that closed meanwhile is among them.
    expect(await db().exposure.count({ where: { userId: former.id } })).toBe(RUNS + 1);
  });
});

test('opening every run’s labels holds no run that others are reviewing', async () => {
  const c = await campaign();
  await c.lease(c.first);
  const actor = await seedMember(c.project, 'lead', 'annotator');
  await transaction(async (tx) => {
    const ctx = { db: tx, project: c.project, actor, userId: actor.id, audit: async () => {} };
    const opening = { runIds: c.runs.map(({ id }) => id), what: 'This', confirmed: true };
    await unblind({ ...ctx, roles: ['lead', 'annotator'] }, opening);
    expect((await c.submit(c.first)).counted).toBe(true);
  });
});
