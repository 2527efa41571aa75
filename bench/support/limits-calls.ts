// One stage of `bench limits` that has no command: the operations and jobs that the app would run.
import { startDiagnosis } from '@/lib/server/diagnosis';
import { openDiagnosis } from '@/lib/server/diagnosis/evidence';
import { startEvaluation } from '@/lib/server/evaluations';
import { buildPreview } from '@/lib/server/imports/build-preview';
import { updateSigns } from '@/lib/server/insights/store-signs';
import { OPERATOR } from '@/lib/server/platform/context';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { db } from '@/lib/server/platform/db';
import { findInRun, getPatterns, getRunContext, getRunView, listRuns } from '@/lib/server/runs';
import { indexRuns } from '@/lib/server/runs/search';
import { runJobNow } from '@/lib/server/serve/jobs';

const [stage = '', project = '', file = ''] = process.argv.slice(2);

async function onEachRun(work: (input: { project: string; run: string }) => Promise<unknown>) {
  for (const { digest } of await db().run.findMany({ select: { digest: true } })) {
    await work({ project, run: digest });
  }
}

async function finish({ job }: { job: { id: string } }): Promise<void> {
  const { status, error, result } = await runJobNow(job.id);
  const failed = status !== 'succeeded' || /"failures":[1-9]/.test(JSON.stringify(result));
  if (failed) throw new Error(error ?? JSON.stringify(result));
}

const STAGES: Record<string, () => Promise<unknown>> = {
  async preview() {
    const input = { files: [file], options: { labels: 'reviews' as const } };
    const [problem] = (await buildPreview(undefined, input)).preview.rejected;
    if (problem) throw new Error(problem.message);
  },
  open: () =>
    onEachRun(async (input) => {
      for (const read of [getRunView, getRunContext, getPatterns]) await read(OPERATOR, input);
    }),
  async search() {
    await indexRuns();
    await listRuns(OPERATOR, { project, q: 'done' });
    await onEachRun((input) => findInRun(OPERATOR, { ...input, query: 'a' }));
  },
  evidence: () => onEachRun((input) => openDiagnosis(OPERATOR, input)),
  async diagnose() {
    await updateSigns((await db().project.findFirstOrThrow()).id);
    // Jobs that run at once share the heap.
    const start = (method: string) => startDiagnosis(OPERATOR, { project, methods: [method] });
    await Promise.all([await start('rules'), await start('last-step')].map(finish));
  },
  async evaluate() {
    const request = { project, release: 'v1', methods: ['anomaly'], noLeadTime: true };
    await finish(await startEvaluation(OPERATOR, request));
  },
};

await withDatabase(async () => STAGES[stage]?.());
process.exit(0);
