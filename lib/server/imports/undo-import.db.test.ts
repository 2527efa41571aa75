import { describe, expect, it } from 'vitest';
import { importFiles, manyRuns, newProject, runsOf } from '@/test/support/imports';
import { memoryFiles } from '@/test/support/load-files';
import { decisive, seedMember, seedReview } from '@/test/support/seed';
import { openRunLabels } from '../labels';
import { settleRuns } from '../labels/settle-runs';
import { loadProject } from '../platform/context';
import { db, json, Prisma } from '../platform/db';
import { claimRun } from '../reviews';
import { listRuns } from '../runs';
import { runJobNow } from '../serve/jobs';
import * as imports from '.';

const RUNS = { 'runs.jsonl': manyRuns(3, { outcome: 'unknown' }) };
const TABLE = { 'labels.csv': 'run,annotator,step\nrun-0,a,2\nrun-0,b,2\nrun-1,a,2\n' };

async function setUp(policy = {}) {
  const project = await newProject(policy);
  const lead = await seedMember(project, 'lead', 'annotator');
  const scope = { project: project.slug };
  async function add(files: Record<string, unknown>, stepBase: 0 | 1 = 1) {
    await importFiles(project, files, { stepBase });
    const { items } = await imports.listImports(lead, scope);
    return { ...scope, import: items[0]!.id };
  }
  const states = async () =>
    (await runsOf(project)).map(({ state, outcome, reviews }) => [state, outcome, reviews.length]);
  return { project, lead, scope, add, states };
}

describe('undoing an import', () => {
  it.each([true, false])(
    'takes back a table as previewed, with autoQueue %s',
    async (autoQueue) => {
      const { project, lead, add, states } = await setUp({ autoQueue });
      await add(RUNS);
      const before = await states();
      const on = await add({ ...TABLE, 'outcomes.csv': 'run,outcome\nrun-2,succeeded\n' }, 0);
      const plan = await imports.previewUndoImport(lead, on);
      expect(plan).toMatchObject({ goes: { runs: 0, labels: 3, filled: 1 }, resettled: 1 });
      expect(await states()).toEqual([
        ['agreed', 'unknown', 2],
        [before[1]![0], 'unknown', 1],
        ['unqueued', 'succeeded', 0],
      ]);

      expect(await imports.undoImport(lead, on)).toEqual(plan);
      expect(await states()).toEqual(before);
      expect(
        await db().auditEntry.count({ where: { action: 'import.undo', userId: lead.id } }),
      ).toBe(1);
      await add(TABLE, 1);
      expect((await imports.undoImport(lead, on)).goes.labels).toBe(0);
      expect((await runsOf(project))[0]).toMatchObject({ state: 'agreed', finalStep: 2 });
    },
  );

  it("keeps people's reviews, leases and rulings, and their runs", async () => {
    const { project, lead, scope, add } = await setUp();
    const on = await add({ 'runs.jsonl': manyRuns(6), ...TABLE });
    const [ruled, reviewed] = await runsOf(project);
    const member = await seedMember(project, 'annotator');
    await seedReview(project, reviewed!, member, decisive(2));
    await db().ruling.create({
      data: {
        projectId: project.id,
        runId: ruled!.id,
        userId: lead.id,
        answer: json(decisive(4)),
        rationale: 'Later.',
      },
    });
    await settleRuns(db(), project, [ruled!.id]);
    await claimRun(member, scope);
    expect(await imports.undoImport(lead, on)).toMatchObject({
      goes: { runs: 3, labels: 3 },
      stays: { runs: 3, reviews: 1, rulings: 1 },
    });
    expect(await runsOf(project)).toMatchObject([
      { state: 'ruled', finalStep: 4, reviews: [] },
      { state: 'open', finalLabel: null, reviews: [{ userId: member.id }] },
      { state: 'open' },
    ]);
  });

  it('keeps runs that a later import labels, until that is undone too', async () => {
    const { lead, add, states } = await setUp();
    const [runs, table] = [await add(RUNS), await add(TABLE)];
    expect(await imports.undoImport(lead, runs)).toMatchObject({ goes: { runs: 1, labels: 0 } });
    await imports.undoImport(lead, table);
    await imports.undoImport(lead, runs);
    expect(await states()).toEqual([]);
  });

  it('finds labels that name no import by when they were stored', async () => {
    const { project, lead, add, states } = await setUp();
    await add({ ...RUNS, 'other.csv': 'run,annotator,step\nrun-1,c,4\n' });
    const on = await add(TABLE);
    const where = { projectId: project.id };
    await db().review.updateMany({ where, data: { importId: null } });
    await db().import.updateMany({ where, data: { tables: Prisma.DbNull } });
    await imports.undoImport(lead, on);
    expect((await states()).map((state) => state[2])).toEqual([0, 1, 0]);
  });

  it('does not make anyone blind again to labels that they saw', async () => {
    const { project, lead, scope, add } = await setUp();
    const on = await add({ ...RUNS, ...TABLE });
    await openRunLabels(lead, { ...scope, run: (await runsOf(project))[1]!.digest, unblind: true });
    await imports.undoImport(lead, on);
    await add(RUNS);
    expect((await runsOf(project)).map((run) => run.exposures.length)).toEqual([1, 1, 0]);
  });
});

describe('where labels land', () => {
  it('is shown for closed runs and for a sample, which costs only its own runs', async () => {
    const { project, lead, scope, add } = await setUp();
    await add({ ...RUNS, ...TABLE });
    const on = { ...scope, import: (await imports.createImport(lead, scope)).id };
    const rows = Array.from({ length: 8 }, (_, run) => `run-${run},c,2\n`).join('');
    for (const entry of memoryFiles({
      'runs.jsonl': manyRuns(8),
      'c.csv': `run,annotator,step\n${rows}`,
    })) {
      await imports.uploadImportFile(lead, { ...on, path: entry.path }, await entry.open());
    }
    await runJobNow((await imports.previewImport(lead, { ...on, stepBase: 0 })).job!.id);
    expect(await imports.getImport(lead, on)).toMatchObject({
      hiddenLandings: 7,
      preview: { landings: [{ run: 'run-0', step: 3 }] },
    });
    await expect(imports.unblindImport(lead, { ...on, sample: true })).rejects.toMatchObject({
      code: 'would_unblind',
    });
    expect(
      (await imports.unblindImport(lead, { ...on, sample: true, unblind: true })).hiddenLandings,
    ).toBe(2);
    await expect(imports.undoImport(lead, on)).rejects.toThrow(/Discard it/);
    await runJobNow((await imports.startImport(lead, { ...on, stepBase: 0 })).job!.id);
    expect((await runsOf(project)).map((run) => run.exposures.length)).toEqual([
      0, 1, 1, 1, 1, 1, 0, 0,
    ]);
  });
});

it('the runs table gives each verdict, and none on a blind run', async () => {
  const { lead, scope, add } = await setUp();
  const rows = ['a', 'b']
    .map((name) => `run-0,${name},2; 4,\nrun-1,${name},,no failure\n`)
    .join('');
  await add({ ...RUNS, 'a.csv': `run,annotator,step,verdict\n${rows}run-2,a,3,\n` });
  const [compound, none] = await db().run.findMany({
    where: { project: { slug: scope.project } },
    orderBy: { id: 'asc' },
    include: { reviews: true },
  });
  for (const { id, projectId, reviews } of [compound!, none!]) {
    await db().ruling.create({
      data: {
        projectId,
        runId: id,
        userId: lead.id,
        answer: json(reviews[0]!.answer),
        rationale: 'Upheld.',
      },
    });
  }
  await settleRuns(db(), await loadProject(db(), compound!.projectId), [compound!.id, none!.id]);
  expect(
    (await listRuns(lead, scope)).items.map((row) => [row.finalVerdict, row.finalSteps]),
  ).toEqual([
    ['compound', [2, 4]],
    ['no_failure', []],
    [null, null],
  ]);
});
