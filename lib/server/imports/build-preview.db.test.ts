import { describe, expect, it } from 'vitest';
import {
  agentRxLabel,
  chatMessages,
  chatRun,
  tauRun,
  whoAndWhenRun,
} from '@/test/support/chat-runs';
import { importFiles, importInput, newProject, runsOf } from '@/test/support/imports';
import { db } from '../platform/db';
import { previewPaths } from './start-import';

describe('a preview', () => {
  it('gives the report that the import then gives, and stores nothing', async () => {
    const project = await newProject();
    await importFiles(project, { 'old.json': chatMessages(2), '1.json': whoAndWhenRun() });
    const files = {
      '1.json': whoAndWhenRun(),
      'labels.json': [agentRxLabel(2, 5), agentRxLabel(3, 50)],
      'notes.txt': 'Monday',
      'tau.json': [tauRun(2), tauRun(3), tauRun(3), tauRun(4, { reward: 1 })],
    };
    const before = await runsOf(project);
    const preview = await previewPaths(project.slug, importInput(files));
    expect(await runsOf(project)).toEqual(before);
    expect(preview).toMatchObject({
      added: 2,
      duplicates: 3,
      labels: 1,
      filled: 1,
      totals: { rejected: 1, skipped: 1 },
    });
    expect(preview).toMatchObject(await importFiles(project, files));
  });

  it('does not create the project', async () => {
    expect((await previewPaths('not-yet', importInput({ 'a.json': chatRun('a') }))).added).toBe(1);
    expect(await db().project.count({ where: { name: 'not-yet' } })).toBe(0);
  });
});
