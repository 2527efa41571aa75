import { describe, expect, it } from 'vitest';
import { describeFilled } from '@/lib/core/imports/describe-filled';
import type { Run } from '@/lib/core/trace/run';
import { gradedRun, GRADING, POINTER, USAGE } from '@/test/support/graded-runs';
import { importFiles, importInput, newProject } from '@/test/support/imports';
import { liveProject, REFUND_STEPS } from '@/test/support/live';
import { jsonLines } from '@/test/support/load-files';
import { seedMember } from '@/test/support/seed';
import { getRunContext, getStep } from '../runs';
import { appendLiveSteps, closeLiveRun, listImports, openLiveRun, undoImport } from '.';
import { buildPreview } from './build-preview';

const RUN = gradedRun('a');
const BARE = {
  ...{ ...RUN, grading: undefined },
  steps: RUN.steps.map((step) => ({ ...step, usage: undefined, pointer: undefined })),
};
const files = (run: Run) => ({ 'runs.jsonl': jsonLines([run]) });

async function setUp(first: Run) {
  const project = await newProject();
  const lead = await seedMember(project, 'lead');
  await importFiles(project, files(first));
  const on = { project: project.slug, run: RUN.id };
  async function stored() {
    const { usage, pointer } = await getStep(lead, { ...on, step: 2 });
    return [(await getRunContext(lead, on)).grading, usage, pointer];
  }
  return { project, lead, stored };
}

describe('grading, usage and pointers', () => {
  it('are filled in by a second import, as previewed, and taken out by its undo', async () => {
    const { project, lead, stored } = await setUp(BARE);
    const counts = { added: 0, filled: 1, filledFields: { grading: 1, usage: 1, pointer: 1 } };
    expect((await buildPreview(project.id, importInput(files(RUN)))).preview).toMatchObject(counts);
    expect(await stored()).toEqual([undefined, undefined, undefined]);

    const report = await importFiles(project, files(RUN));
    expect(report).toMatchObject(counts);
    expect(describeFilled(report)).toBe(
      '1 run (grading in 1, clicks in 1, step times and costs in 1)',
    );
    expect(await stored()).toEqual([GRADING, USAGE, POINTER]);

    const scope = { project: project.slug };
    const { items } = await listImports(lead, scope);
    await undoImport(lead, { ...scope, import: items[0]!.id });
    expect(await stored()).toEqual([undefined, undefined, undefined]);
  });

  it('keep the earlier checks when an import that added one is undone', async () => {
    const { project, lead, stored } = await setUp({ ...RUN, grading: GRADING.slice(0, 1) });
    await importFiles(project, files(RUN));
    expect(JSON.stringify((await stored())[0])).toBe(JSON.stringify(GRADING));
    const scope = { project: project.slug };
    await undoImport(lead, { ...scope, import: (await listImports(lead, scope)).items[0]!.id });
    expect(await stored()).toEqual([GRADING.slice(0, 1), USAGE, POINTER]);
  });

  it('stand once they are stored', async () => {
    const { project, stored } = await setUp(RUN);
    const steps = RUN.steps.map((step) => ({ ...step, usage: { cost: 9 } }));
    const report = await importFiles(project, files({ ...RUN, steps, grading: GRADING.slice(1) }));
    expect(report).toMatchObject({ duplicates: 1, filled: 0 });
    expect(await stored()).toEqual([GRADING, USAGE, POINTER]);
  });

  it('do not include the grading of a source that states the opposite outcome', async () => {
    const { project, stored } = await setUp({ ...BARE, outcome: 'succeeded' });
    await importFiles(project, files(RUN));
    expect(await stored()).toEqual([undefined, USAGE, POINTER]);
  });

  it('come with a live run, whose grading may follow its close', async () => {
    const { lead, harness, scope } = await liveProject();
    const live = { ...scope, id: 'episode' };
    const steps = REFUND_STEPS.map((step) => ({ ...step, usage: USAGE }));
    await openLiveRun(harness, live);
    await appendLiveSteps(harness, { ...live, steps });
    const close = (grading?: { name: string; steps?: number[] }[]) =>
      closeLiveRun(harness, { ...live, outcome: 'failed', grading });
    const { run } = await close();
    await expect(close([{ name: 'Refund', steps: [5] }])).rejects.toThrow(/names step 5/);
    expect([(await close(GRADING)).run, (await close(GRADING)).run]).toEqual([run, run]);
    await expect(close([{ name: 'Other' }])).rejects.toThrow(/another grading/);

    const on = { ...scope, run: run! };
    expect((await getRunContext(lead, on)).grading).toEqual(GRADING);
    expect((await getStep(lead, { ...on, step: 2 })).usage).toEqual(USAGE);
  });
});
