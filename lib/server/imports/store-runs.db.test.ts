import { describe, expect, it } from 'vitest';
import {
  agentRxLabel,
  chatMessages,
  chatRun,
  tauRun,
  whoAndWhenRun,
} from '@/test/support/chat-runs';
import { importFiles, importInput, manyRuns, newProject, runsOf } from '@/test/support/imports';
import { loadFiles } from '@/test/support/load-files';
import { db, transaction } from '../platform/db';
import { importPaths } from './start-import';
import { storeRuns } from './store-runs';
import { possibleTwins } from './stored-run';

describe('storing runs', () => {
  it('stores every step as it was read, whatever characters it holds', async () => {
    const project = await newProject();
    const messages = [
      ...chatMessages(),
      { role: 'tool', name: 'shell "é"\t\\N,{\r\n}', content: 'a\0b\ud800\\N\t😀'.repeat(40_000) },
    ];
    const files = {
      'a.json': { messages, tools: [{ name: 'get_order', parameters: { type: 'object' } }] },
    };
    expect(await importFiles(project, files)).toMatchObject({ added: 1, steps: 6, rejected: [] });
    const [[stored], { runs }] = [await runsOf(project), await loadFiles(files)];
    expect(stored).toMatchObject({
      digest: runs[0]!.id,
      state: 'open',
      openSlots: 2,
      tools: runs[0]!.tools,
    });
    expect(stored!.steps.map((step) => JSON.parse(step.parts))).toEqual(
      runs[0]!.steps.map((step) => step.parts),
    );
    expect(stored!.steps.map((step) => step.tools)).toEqual([
      [],
      [],
      ['get_order'],
      ['get_order'],
      [],
      ['shell "é"\t\\N,{\r\n}'],
    ]);
    expect(stored!.steps[3]).toMatchObject({
      error: true,
      role: 'tool',
      sourceRef: '3',
      parent: null,
    });
  });

  it('adds nothing the second time', async () => {
    const project = await newProject();
    const files = {
      'a.json': whoAndWhenRun(),
      'b.json': [tauRun(2)],
      'labels.json': [agentRxLabel(2, 5)],
    };
    expect(await importFiles(project, files)).toMatchObject({ added: 2, duplicates: 0, labels: 2 });
    const before = await runsOf(project);
    expect(await importFiles(project, files)).toMatchObject({
      added: 0,
      duplicates: 2,
      labels: 0,
      filled: 0,
      rejected: [],
    });
    expect(await runsOf(project)).toEqual(before);
  });

  it('stores each run once when imports overlap', async () => {
    const project = await newProject();
    const files = { 'runs.jsonl': manyRuns(30), 'a.json': whoAndWhenRun() };
    const reports = await Promise.all([1, 2, 3, 4].map(() => importFiles(project, files)));
    expect(reports.map(({ added, labels }) => [added, labels]).sort()).toEqual([
      [0, 0],
      [0, 0],
      [0, 0],
      [31, 1],
    ]);
  });

  it('leaves no step behind when the transaction fails', async () => {
    const project = await newProject();
    const { runs } = await loadFiles({ 'a.json': chatRun('a') });
    const steps = await db().step.count();
    const failing = transaction(async (tx) => {
      await storeRuns(tx, project, runs);
      expect(await tx.step.count()).toBe(steps + 5);
      throw new Error('Power cut');
    });
    await expect(failing).rejects.toThrow('Power cut');
    expect([await db().step.count(), await runsOf(project)]).toEqual([steps, []]);
  });

  it('keeps only whole runs when stopped, and finishes when run again', async () => {
    const project = await newProject();
    const files = { 'runs.jsonl': manyRuns(700) };
    const stop = new AbortController();
    const onProgress = (_share: number, runs: number) => runs > 600 && stop.abort();
    await expect(
      importPaths(project.slug, { ...importInput(files), signal: stop.signal, onProgress }),
    ).rejects.toThrow(/abort/);
    expect((await runsOf(project)).map((run) => run.steps.length)).toEqual(Array(500).fill(5));
    expect(await importFiles(project, files)).toMatchObject({ added: 200, duplicates: 500 });
  });

  it('fills empty fields from a second source, records that, and unqueues a run that succeeded', async () => {
    const project = await newProject();
    await importFiles(project, { 'bare.json': chatMessages(2) });
    expect(await importFiles(project, { 'tau.json': [tauRun(2, { reward: 1 })] })).toMatchObject({
      duplicates: 1,
      filled: 1,
    });
    const [run] = await runsOf(project);
    expect(run).toMatchObject({
      sourceId: 'bare',
      taskId: 'tau-bench/retail/2',
      outcome: 'succeeded',
      state: 'unqueued',
      openSlots: 0,
    });
    const entry = await db().auditEntry.findFirst({
      where: { runId: run!.id, action: 'run.fill' },
    });
    expect(entry?.detail).toMatchObject({ fields: expect.arrayContaining(['taskId', 'outcome']) });
  });

  it('keeps identical steps apart when their trials differ, with the ids that convert gives', async () => {
    const project = await newProject();
    const [first, second] = [tauRun(2), tauRun(2, { trial: 1 })];
    await importFiles(project, { 'a.json': [first] });
    expect(await importFiles(project, { 'b.json': [second, first, second] })).toMatchObject({
      added: 1,
      duplicates: 2,
    });
    const { runs } = await loadFiles({ 'a.json': [first, second] });
    expect((await runsOf(project)).map((run) => run.digest)).toEqual(runs.map((run) => run.id));
  });

  it('compares an identical trial with few of those that are stored', async () => {
    const project = await newProject();
    const trials = Array.from({ length: 60 }, (_, trial) => tauRun(2, { trial }));
    await importFiles(project, { 'a.json': trials.slice(0, 40) });
    expect(await importFiles(project, { 'b.json': trials.slice(20) })).toMatchObject({
      added: 20,
      duplicates: 20,
    });
    const stored = await runsOf(project);
    const { runs } = await loadFiles({ 'a.json': trials });
    expect(stored.map((run) => run.digest)).toEqual(runs.map((run) => run.id));

    const arrival = { run: runs[30]!, digest: stored[30]!.stepsDigest };
    const near = await possibleTwins(db(), project.id, [arrival]);
    expect(near.map(({ trial }) => trial)).toEqual(['30']);
  });
});

describe('a run that states no trial', () => {
  it('becomes the first trial with its steps, and the second is added', async () => {
    const project = await newProject();
    await importFiles(project, { 'bare.json': chatMessages(2) });
    await importFiles(project, { 'tau.json': [tauRun(2), tauRun(2, { trial: 1 })] });
    expect((await runsOf(project)).map((run) => run.trial)).toEqual(['0', '1']);
  });
});
