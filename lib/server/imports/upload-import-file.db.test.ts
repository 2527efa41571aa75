import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { chatRun, whoAndWhenRun } from '@/test/support/chat-runs';
import { newProject, runsOf, type Files } from '@/test/support/imports';
import { memoryFiles } from '@/test/support/load-files';
import { seedMember } from '@/test/support/seed';
import type { Actor, Project } from '../platform/context';
import { cancelJob } from '../projects';
import { runJobNow } from '../serve/jobs';
import * as imports from '.';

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
