import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import type { ImportOptions } from '@/lib/core/api/imports';
import type { Policy } from '@/lib/core/protocol/policy';
import { loadRuns, type Entry } from '@/lib/formats';
import {
  agentRxLabel,
  chatMessages,
  chatRun,
  tauRun,
  whoAndWhenRun,
} from '@/test/support/chat-runs';
import { jsonLines, loadFiles, memoryFiles } from '@/test/support/load-files';
import { hasRealData, realData } from '@/test/support/real-data';
import { decisive, seedMember, seedProject, seedReview } from '@/test/support/seed';
import type { Actor } from '../platform/actor';
import type { Project } from '../platform/context';
import { db, transaction } from '../platform/db';
import { runJobNow } from '../platform/jobs/run-job-now';
import * as imports from '.';
import { cancelJob } from '../jobs';
import { importPaths, previewPaths } from './import-paths';
import { storeRuns } from './store-runs';

type Files = Record<string, unknown>;

const newProject = (policy: Partial<Policy> = {}) => seedProject(policy, randomUUID());
const input = (files: Files | (string | Entry)[], options: Partial<ImportOptions> = {}) => ({
  files: Array.isArray(files) ? files : memoryFiles(files),
  options: { labels: 'reviews' as const, ...options },
});
const put = (project: Project, ...given: Parameters<typeof input>) =>
  importPaths(project.slug, input(...given));
const runsOf = (project: Project) =>
  db().run.findMany({
    where: { projectId: project.id },
    include: {
      reviews: true,
      rulings: true,
      exposures: true,
      steps: { orderBy: { number: 'asc' } },
    },
    orderBy: { id: 'asc' },
  });
const manyRuns = (count: number) =>
  jsonLines(Array.from({ length: count }, (_, i) => chatRun(`run-${i}`)));

async function stage(lead: Actor, project: Project, files: Files) {
  const { id } = await imports.createImport(lead, { project: project.slug });
  const on = { project: project.slug, import: id };
  for (const entry of memoryFiles(files)) {
    await imports.uploadImportFile(lead, { ...on, path: entry.path }, await entry.open());
  }
  const finish = async (started: Promise<{ job: { id: string } | null }>) => {
    await runJobNow((await started).job!.id);
    return imports.getImport(lead, on);
  };
  return { on, finish };
}

describe('storing runs', () => {
  it('stores every step as it was read, whatever characters it holds', async () => {
    const project = await newProject();
    const messages = [
      ...chatMessages(),
      { role: 'tool', name: 'shell "é"', content: 'a\0b\ud800\\N\t😀'.repeat(40_000) },
    ];
    const files = {
      'a.json': { messages, tools: [{ name: 'get_order', parameters: { type: 'object' } }] },
    };
    expect(await put(project, files)).toMatchObject({ added: 1, steps: 6, rejected: [] });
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
      ['shell "é"'],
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
    expect(await put(project, files)).toMatchObject({ added: 2, duplicates: 0, labels: 2 });
    const before = await runsOf(project);
    expect(await put(project, files)).toMatchObject({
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
    const reports = await Promise.all([1, 2, 3, 4].map(() => put(project, files)));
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
      importPaths(project.slug, { ...input(files), signal: stop.signal, onProgress }),
    ).rejects.toThrow(/abort/);
    expect((await runsOf(project)).map((run) => run.steps.length)).toEqual(Array(500).fill(5));
    expect(await put(project, files)).toMatchObject({ added: 200, duplicates: 500 });
  });

  it('fills empty fields from a second source, records that, and unqueues a run that succeeded', async () => {
    const project = await newProject();
    await put(project, { 'bare.json': chatMessages(2) });
    expect(await put(project, { 'tau.json': [tauRun(2, { reward: 1 })] })).toMatchObject({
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
    await put(project, { 'a.json': [first] });
    expect(await put(project, { 'b.json': [second, first, second] })).toMatchObject({
      added: 1,
      duplicates: 2,
    });
    const { runs } = await loadFiles({ 'a.json': [first, second] });
    expect((await runsOf(project)).map((run) => run.digest)).toEqual(runs.map((run) => run.id));
  });
});

describe('imported labels', () => {
  it('can come later than their runs, and settle them', async () => {
    const project = await newProject();
    await put(project, { '1.json': whoAndWhenRun() });
    const labels = [
      agentRxLabel('question-1', 3, 'WebSurfer'),
      agentRxLabel('question-1', 9),
      agentRxLabel('gone', 1),
    ];
    const report = await put(project, { 'labels.json': labels });
    expect(report.labels).toBe(1);
    expect(report.rejected.map(({ message }) => message)).toEqual([
      expect.stringContaining('"gone", but there is no such run'),
      expect.stringContaining('on run "1" points at step 9'),
    ]);
    expect(await runsOf(project)).toMatchObject([{ state: 'agreed', finalStep: 3, reviewsIn: 2 }]);
  });

  it('are refused when they could belong to two runs', async () => {
    const project = await newProject();
    const airline = [
      { role: 'system', content: '# Airline Agent Policy' },
      ...chatMessages().slice(1),
    ];
    await put(project, { 'tau.json': [tauRun(2), tauRun(2, { traj: airline })] });
    const { labels, rejected } = await put(project, { 'labels.json': [agentRxLabel(2, 3)] });
    expect([labels, rejected[0]?.message]).toEqual([
      0,
      expect.stringMatching(/retail\/2.*airline\/2/),
    ]);
  });

  it('never replace an earlier label from the same source', async () => {
    const project = await newProject();
    await put(project, { '1.json': whoAndWhenRun() });
    const { rejected } = await put(project, { '1.json': whoAndWhenRun({ mistake_step: '1' }) });
    expect(rejected[0]?.message).toMatch(/already has a different label from Who&When/);
    expect(await runsOf(project)).toMatchObject([{ reviews: [{ steps: [3] }] }]);
  });

  it.each([
    ['reviews', ['standard'], 1],
    ['calibration', ['trusted'], 2],
    ['ignore', [], 2],
  ] as const)('are used as asked: %s', async (labels, kinds, openSlots) => {
    const project = await newProject();
    await put(project, { '1.json': whoAndWhenRun() }, { labels });
    const [run] = await runsOf(project);
    expect([run!.reviews.map((review) => review.kind), run!.openSlots]).toEqual([kinds, openSlots]);
  });

  async function released(label: object) {
    const { runs } = await loadFiles({ 'a.json': chatRun('a') });
    return {
      'runs.jsonl': jsonLines([
        { ...runs[0], labels: [{ ...decisive(5), source: 'Corpus', ...label }] },
      ]),
    };
  }

  it("keep a release's final label as an imported ruling, once", async () => {
    const project = await newProject();
    const files = await released({ origin: 'person', kind: 'final' });
    expect([(await put(project, files)).labels, (await put(project, files)).labels]).toEqual([
      1, 0,
    ]);
    expect(await runsOf(project)).toMatchObject([
      {
        state: 'ruled',
        finalStep: 5,
        reviews: [],
        rulings: [{ origin: 'imported', source: 'Corpus' }],
      },
    ]);
  });

  it("do not let a release override a member's work", async () => {
    const project = await newProject();
    await put(project, { 'a.json': chatRun('a') });
    await seedReview(
      project,
      (await runsOf(project))[0]!,
      await seedMember(project, 'annotator'),
      decisive(3),
    );
    await put(project, await released({ origin: 'person', kind: 'final' }));
    expect(await runsOf(project)).toMatchObject([{ state: 'open', reviewsIn: 1, rulings: [] }]);
  });

  it("leave out a model's label", async () => {
    const report = await put(await newProject(), await released({ origin: 'model' }));
    expect(report).toMatchObject({ added: 1, labels: 0, totals: { warnings: 1 } });
  });
});

describe('a preview', () => {
  it('gives the report that the import then gives, and stores nothing', async () => {
    const project = await newProject();
    await put(project, { 'old.json': chatMessages(2), '1.json': whoAndWhenRun() });
    const files = {
      '1.json': whoAndWhenRun(),
      'labels.json': [agentRxLabel(2, 5), agentRxLabel(3, 50)],
      'notes.txt': 'Monday',
      'tau.json': [tauRun(2), tauRun(3), tauRun(3), tauRun(4, { reward: 1 })],
    };
    const before = await runsOf(project);
    const preview = await previewPaths(project.slug, input(files));
    expect(await runsOf(project)).toEqual(before);
    expect(preview).toMatchObject({
      added: 2,
      duplicates: 3,
      labels: 1,
      filled: 1,
      totals: { rejected: 1, skipped: 1 },
    });
    expect(preview).toMatchObject(await put(project, files));
  });

  it('does not create the project', async () => {
    expect((await previewPaths('not-yet', input({ 'a.json': chatRun('a') }))).added).toBe(1);
    expect(await db().project.count({ where: { name: 'not-yet' } })).toBe(0);
  });
});

describe('an upload', () => {
  const files = {
    'runs/1.json': whoAndWhenRun({ mistake_agent: 'MARKER' }),
    'labels.csv': 'run,annotator,step\n1,annotator-1,1\n',
  };

  it('hides what labels say from a lead who annotates, until they give up those runs', async () => {
    const project = await newProject();
    const lead = await seedMember(project, 'lead', 'annotator');
    const { on, finish } = await stage(lead, project, files);
    const blind = await finish(imports.previewImport(lead, { ...on, stepBase: 0 }));
    expect(blind).toMatchObject({ withheld: true, preview: { added: 1, labels: 2, landings: [] } });
    expect(JSON.stringify(blind)).not.toMatch(/MARKER|wrong season|06:40/);
    await expect(imports.unblindImport(lead, on)).rejects.toMatchObject({ code: 'would_unblind' });
    const { preview } = await imports.unblindImport(lead, { ...on, unblind: true });
    expect(preview?.landings).toMatchObject([{ run: '1', step: 2, actor: 'Orchestrator' }]);
    expect(preview?.warnings[0]?.message).toContain('MARKER');
    await finish(imports.startImport(lead, { ...on, stepBase: 0 }));
    expect(await runsOf(project)).toMatchObject([{ exposures: [{ userId: lead.id }] }]);
  });

  it('hands over an original only after the warning', async () => {
    const project = await newProject({ reviewers: 3 });
    const lead = await seedMember(project, 'lead', 'annotator');
    const { on, finish } = await stage(lead, project, files);
    const file = { ...on, path: 'labels.csv' };
    await expect(imports.downloadImportFile(lead, file)).rejects.toMatchObject({
      code: 'conflict',
    });
    const done = await finish(imports.startImport(lead, { ...on, stepBase: 1 }));
    expect(JSON.stringify([done, await imports.listImports(lead, on)])).not.toContain('MARKER');
    await expect(imports.downloadImportFile(lead, file)).rejects.toMatchObject({
      code: 'would_unblind',
    });
    const { body } = await imports.downloadImportFile(lead, { ...file, unblind: true });
    expect(await text(Readable.from(body))).toBe(files['labels.csv']);
  });

  it('can be cancelled and run again', async () => {
    const project = await newProject();
    const lead = await seedMember(project, 'lead');
    const { on, finish } = await stage(lead, project, { '../../a.json': chatRun('a') });
    const { job } = await imports.startImport(lead, on);
    await cancelJob(lead, { project: project.slug, job: job!.id });
    expect([(await runJobNow(job!.id)).status, await runsOf(project)]).toEqual(['cancelled', []]);
    expect(await finish(imports.startImport(lead, on))).toMatchObject({
      firstFile: 'a.json',
      report: { added: 1 },
    });
  });

  it('is not found through another project', async () => {
    const [own, other] = [await newProject(), await newProject()];
    const { on } = await stage(await seedMember(own, 'lead'), own, files);
    const asked = imports.getImport(await seedMember(other, 'lead'), {
      ...on,
      project: other.slug,
    });
    await expect(asked).rejects.toMatchObject({ code: 'not_found' });
  });
});

describe.skipIf(!hasRealData)('Who&When with AgentRx', () => {
  it('gives 58 runs, of which 16 are agreed and 28 disputed', async () => {
    const project = await newProject();
    const first = [realData('who-and-when/Hand-Crafted')];
    const second = ['magentic_dataset', 'ground_truth/magentic_one_ground_truth.json'].map((name) =>
      realData('agentrx', name),
    );
    expect(await put(project, first)).toMatchObject({
      added: 58,
      steps: 2993,
      labels: 58,
      rejected: [],
    });
    expect(await put(project, second)).toMatchObject({
      added: 0,
      duplicates: 58,
      labels: 44,
      rejected: [],
    });
    const runs = await db().run.findMany({
      where: { projectId: project.id },
      orderBy: { id: 'asc' },
    });
    const count = (state: string) => runs.filter((run) => run.state === state).length;
    expect(['agreed', 'disputed', 'open'].map(count)).toEqual([16, 28, 14]);
    expect(runs.map((run) => run.digest)).toEqual(
      (await loadRuns(first)).runs.map((run) => run.id),
    );
  });
});
