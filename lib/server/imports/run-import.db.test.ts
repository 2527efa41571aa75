import { Readable } from 'node:stream';
import { describe, expect, it } from 'vitest';
import type { Entry } from '@/lib/formats';
import { chatRun } from '@/test/support/chat-runs';
import { importFiles, importInput, manyRuns, newProject, runsOf } from '@/test/support/imports';
import { memoryFiles } from '@/test/support/load-files';
import { db, transaction } from '../platform/db';
import { importPaths } from './start-import';

describe('an import beside people at work', () => {
  it('does not lock a run to which it adds nothing', async () => {
    const project = await newProject();
    const files = { 'runs.jsonl': manyRuns(3) };
    await importFiles(project, files);
    await transaction(async (tx) => {
      await tx.$executeRaw`SELECT 1 FROM "Run" WHERE "projectId" = ${project.id} FOR NO KEY UPDATE`;
      expect(await importFiles(project, files)).toMatchObject({ duplicates: 3 });
    });
  });

  it('reads no further while it holds stored runs, since parsing would delay their release', async () => {
    const project = await newProject();
    await importFiles(project, { 'a.jsonl': manyRuns(500) });
    const [first, second] = memoryFiles({
      'a.jsonl': manyRuns(500, { success: false }),
      'b.json': chatRun('b'),
    }) as [Entry, Entry];
    const filledWhenRead: number[] = [];
    let isReading = false;
    async function open(): Promise<Readable> {
      const where = { projectId: project.id, outcome: 'failed' as const };
      if (isReading) filledWhenRead.push(await db().run.count({ where }));
      return second.open();
    }
    const onProgress = () => void (isReading = true);
    await importPaths(project.slug, { ...importInput([first, { ...second, open }]), onProgress });
    expect(new Set(filledWhenRead)).toEqual(new Set([500]));
  });

  it('queues runs by the policy of the moment, not the one that it began with', async () => {
    const project = await newProject();
    const [entry] = memoryFiles({ 'a.json': chatRun('a') }) as [Entry];
    async function open(): Promise<Readable> {
      const data = { policy: { ...project.policy, reviewers: 3 } };
      await db().project.update({ where: { id: project.id }, data });
      return entry.open();
    }
    await importFiles(project, [{ ...entry, open }]);
    expect(await runsOf(project)).toMatchObject([{ openSlots: 3 }]);
  });
});
