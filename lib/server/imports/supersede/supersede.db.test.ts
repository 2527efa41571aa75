import { describe, expect, it } from 'vitest';
import { chatMessages, chatRun } from '@/test/support/chat-runs';
import { importFiles, importInput, newProject, runsOf, type Files } from '@/test/support/imports';
import { jsonLines } from '@/test/support/load-files';
import { decisive, seedMember, seedReview } from '@/test/support/seed';
import * as imports from '..';
import { listTasks } from '../../insights';
import { getRunLabels, openRunLabels } from '../../labels';
import { putBlob } from '../../platform/blobs';
import { db } from '../../platform/db';
import { importReplayOutcomes } from '../../releases';
import { countContents } from '../../releases/contents';
import { claimRun } from '../../reviews';
import { setExclusion } from '../../rulings';
import { listRuns } from '../../runs';
import { previewPaths } from '../start-import';

const FAILED = { outcome: 'failed', task_id: 'refund' };
const RUN = chatRun('order-1', FAILED);
const FILE = { 'runs.jsonl': jsonLines([RUN]) };

/** The run as a reader that lost its call would have stored it. */
const misread = (run: typeof RUN) => ({
  ...run,
  messages: run.messages.filter((message) => !message.tool_calls),
});

/** Another agent's run of the same task, under the same id. */
const answering = (content: string) => ({
  ...RUN,
  messages: [...RUN.messages.slice(0, -1), { role: 'assistant', content }],
});

/** A project in which older readers made `stored` of the `originals`. */
async function setUp(originals: Record<string, string> = FILE, stored: object[] = [misread(RUN)]) {
  const project = await newProject();
  const lead = await seedMember(project, 'lead');
  const scope = { project: project.slug };
  const latest = async () => (await imports.listImports(lead, scope)).items[0]!.id;
  await importFiles(project, { 'stored.jsonl': jsonLines(stored) });
  const importId = await latest();
  await db().import.update({ where: { id: importId }, data: { readersVersion: 0, runIds: [] } });
  for (const [path, text] of Object.entries(originals)) {
    await db().importFile.create({
      data: { importId, path, ...(await putBlob(Buffer.from(text))) },
    });
  }
  const old = await runsOf(project);

  /** Imports the files, and checks that the preview said the same. */
  async function add(files: Files = FILE) {
    const preview = await previewPaths(project.slug, importInput(files));
    const { superseded } = await importFiles(project, files);
    expect(preview.superseded).toEqual(superseded);
    return superseded;
  }
  const states = async () => (await runsOf(project)).map(({ state }) => state);
  const undo = async (id?: string) =>
    imports.undoImport(lead, { ...scope, import: id ?? (await latest()) });
  return { project, lead, scope, old, first: old[0]!, add, states, undo, latest };
}

describe('which runs a new reading supersedes', () => {
  it.each([
    ['the same file', FILE],
    ['a renamed and re-saved copy', { 'copy.json': JSON.stringify([RUN], null, 2) }],
  ])('knows %s', async (_, files) => {
    const { project, first, add } = await setUp();
    const superseded = await add(files);
    const by = [(await runsOf(project))[1]!.digest];
    const items = [{ run: first.digest, sourceId: 'order-1', by, inUse: false }];
    expect(superseded).toEqual({ runs: 1, inUse: 0, items });
  });

  it('does not take another version of an agent for a new reading', async () => {
    const other = { 'runs.jsonl': jsonLines([answering('It was delivered on Tuesday.')]) };
    for (const stored of [RUN, misread(RUN)]) {
      const { add, states } = await setUp(FILE, [stored]);
      expect(await add(other)).toBeUndefined();
      expect(await states()).toEqual(['open', 'open']);
    }
  });

  it('knows a corrected run that was already stored from another file', async () => {
    const copy = { ...RUN, id: 'copy' };
    const files = { ...FILE, 'copy.jsonl': jsonLines([copy]) };
    const { old, add } = await setUp(files, [misread(RUN), copy]);
    expect((await add())?.items).toMatchObject([{ run: old[0]!.digest, by: [old[1]!.digest] }]);
  });

  it('keeps apart two versions that came in one import', async () => {
    const second = answering('Nobody can find it.');
    const files = { 'a/runs.jsonl': jsonLines([RUN]), 'b/runs.jsonl': jsonLines([second]) };
    const { add, states } = await setUp(files, [misread(RUN), misread(second)]);
    await add({ 'runs.jsonl': files['b/runs.jsonl'] });
    expect(await states()).toEqual(['open', 'excluded', 'open']);
  });

  it('lets one run become three, and leaves out a record that used to be rejected', async () => {
    const ids = ['order-101', 'order-202', 'order-303'];
    const files = { 'runs.jsonl': jsonLines([...ids, 'order-404'].map((id) => chatRun(id))) };
    const { project, add } = await setUp(files, [
      { id: ids[0], messages: ids.flatMap(chatMessages) },
    ]);
    const superseded = await add(files);
    const expected = (await runsOf(project)).slice(1, 4).map(({ digest }) => digest);
    expect(superseded?.items.map(({ by }) => by)).toEqual([expected]);
  });

  it('lets several runs become one, and leaves alone what was read correctly', async () => {
    const sound = chatRun('order-77', FAILED);
    const files = { 'runs.jsonl': jsonLines([RUN, sound]) };
    const chunks = [RUN.messages.slice(0, 2), RUN.messages.slice(2)];
    const stored = [
      ...chunks.map((messages, index) => ({ id: `chunk-${index}`, messages })),
      sound,
    ];
    const { add, states } = await setUp(files, stored);
    expect(await add(files)).toMatchObject({ runs: 2 });
    expect(await states()).toEqual(['excluded', 'excluded', 'open', 'open']);
  });
});

describe('a superseded run', () => {
  it('is locked with a few hundred others at most, and all are reported together', async () => {
    const runs = Array.from({ length: 501 }, (_, index) => chatRun(`order-${index}`, FAILED));
    const files = { 'runs.jsonl': jsonLines(runs) };
    const { project, lead, scope, old, add, states, undo } = await setUp(files, runs.map(misread));
    const last = old.at(-1)!;
    const text = JSON.stringify({ run: last.digest, arm: 'restart', outcome: 'failed' });
    await importReplayOutcomes(lead, { ...scope, text });

    const superseded = await add(files);
    expect(superseded).toMatchObject({ runs: 501, inUse: 1 });
    expect(superseded?.items).toHaveLength(200);
    expect(superseded?.items[0]).toMatchObject({ run: last.digest, inUse: true });
    expect((await states()).filter((state) => state === 'excluded')).toHaveLength(500);
    const entries = await db().auditEntry.findMany({
      where: { projectId: project.id, action: 'import.supersede' },
      orderBy: { id: 'asc' },
    });
    expect(entries).toMatchObject([{ detail: { runs: 500 } }, { detail: { runs: 1 } }]);
    expect(await undo()).toMatchObject({ restored: 500 });
  });

  it('keeps its steps, links to its successor and is counted nowhere', async () => {
    const succeeded = { ...RUN, outcome: 'succeeded' };
    const files = { 'runs.jsonl': jsonLines([succeeded]) };
    const { project, lead, scope, first, add } = await setUp(files, [misread(succeeded)]);
    await add(files);
    const [old, fresh] = await runsOf(project);
    expect(old!.steps).toEqual(first.steps);
    const listed = async (filter = {}) =>
      (await listRuns(lead, { ...scope, ...filter })).items.map(({ id }) => id);
    expect(await listed()).toEqual([fresh!.digest]);
    expect(await listed({ state: 'excluded' })).toEqual([first.digest]);
    expect((await listTasks(lead, scope)).items).toMatchObject([{ succeeded: 1 }]);
    expect(await countContents(db(), project.id)).toMatchObject({ successful: 1 });
    const links = async (run: string) =>
      (await getRunLabels(lead, { ...scope, run })).otherReadings;
    expect(await links(first.digest)).toEqual([
      { run: fresh!.digest, newer: true, bothCounted: false },
    ]);
    expect(await links(fresh!.digest)).toMatchObject([{ run: first.digest, newer: false }]);
  });

  it('stays in use while it is being reviewed, until a lead excludes it', async () => {
    const { project, lead, scope, first, add, states } = await setUp();
    await claimRun(await seedMember(project, 'annotator'), scope);
    expect(await add()).toMatchObject({ runs: 1, inUse: 1 });
    expect(await states()).toEqual(['open', 'open']);
    await setExclusion(lead, { ...scope, run: first.digest, reason: 'Read again' });
    expect(await listRuns(lead, scope)).toMatchObject({ total: 1 });
  });

  it.each([
    [true, 0],
    [false, 1],
  ])('with an imported label that comes again (%s) is in use %i times', async (again, inUse) => {
    const { project, add } = await setUp();
    const labels = { 'labels.csv': 'run,annotator,verdict\norder-1,a,no_failure\n' };
    await importFiles(project, labels, { stepBase: 1 });
    const files = { ...FILE, ...(again && labels) };
    const preview = await previewPaths(project.slug, importInput(files, { stepBase: 1 }));
    const { superseded } = await importFiles(project, files, { stepBase: 1 });
    expect([preview.superseded?.inUse, superseded?.inUse]).toEqual([inUse, inUse]);
    expect((await runsOf(project))[0]!.reviews).toHaveLength(1);
    expect(await add()).toBeUndefined();
  });

  it('stays in use if it has been rerun, since those reruns say nothing of the new steps', async () => {
    const { scope, lead, first, add } = await setUp();
    const text = JSON.stringify({ run: first.digest, arm: 'restart', outcome: 'failed' });
    await importReplayOutcomes(lead, { ...scope, text });
    expect(await add()).toMatchObject({ runs: 1, inUse: 1 });
  });

  it('is not excluded again once a lead has brought it back', async () => {
    const { lead, scope, first, add, states } = await setUp();
    await add();
    await setExclusion(lead, { ...scope, run: first.digest, reason: null });
    expect(await add()).toBeUndefined();
    expect(await states()).toEqual(['open', 'open']);
  });

  it('is as it was after an undo, and can be superseded again', async () => {
    const { project, old, add, undo } = await setUp();
    await add();
    expect(await undo()).toMatchObject({ goes: { runs: 1 }, restored: 1 });
    expect(await runsOf(project)).toMatchObject([{ ...old[0], signsVersion: expect.any(Number) }]);
    expect(await add()).toMatchObject({ runs: 1 });
  });

  it('stays excluded until every import of the new reading is undone', async () => {
    const { add, undo, latest, states } = await setUp();
    await add();
    const earlier = await latest();
    await add();
    await undo(earlier);
    expect(await states()).toEqual(['excluded', 'open']);
    await undo();
    expect((await states())[0]).toBe('open');
  });
});

describe('blindness across two readings', () => {
  it('offers the new run only to those who have seen no label on the old one', async () => {
    const { project, scope, first, add } = await setUp();
    const member = (...roles: ('lead' | 'annotator')[]) =>
      seedMember(project, 'annotator', ...roles);
    const [a, b, reader, blind] = [
      await member(),
      await member(),
      await member('lead'),
      await member(),
    ];
    await seedReview(project, first, a, decisive(2));
    await seedReview(project, first, b, decisive(2));
    await add();
    for (const person of [a, b, reader]) await claimRun(person, scope);
    expect(await db().assignment.count({ where: { projectId: project.id } })).toBe(0);
    await claimRun(blind, scope);
    expect(await db().assignment.count({ where: { projectId: project.id } })).toBe(1);
  });

  it('hides the old labels from whoever is reviewing the new run', async () => {
    const { project, scope, first, add } = await setUp();
    const reader = await seedMember(project, 'lead', 'annotator');
    await seedReview(project, first, await seedMember(project, 'annotator'), decisive(2));
    await add();
    const fresh = (await runsOf(project))[1]!;
    const lease = { projectId: project.id, runId: fresh.id, userId: reader.id };
    await db().assignment.create({ data: { ...lease, leaseUntil: new Date(Date.now() + 1e6) } });
    await seedReview(project, first, await seedMember(project, 'annotator'), decisive(2));
    const on = { ...scope, run: first.digest };
    expect(await getRunLabels(reader, on)).toMatchObject({ labels: null });
    await expect(openRunLabels(reader, on)).rejects.toMatchObject({ code: 'would_unblind' });
    await openRunLabels(reader, { ...on, unblind: true });
    expect(await db().assignment.findMany({ where: lease })).toMatchObject([{ state: 'skipped' }]);
  });
});
