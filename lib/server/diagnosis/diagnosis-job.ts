// The job that diagnoses runs. Each answer is stored as it comes, so it can stop at any moment.
import { z } from 'zod';
import { diagnosisSchema, type Diagnosis } from '@/lib/core/diagnosis/diagnosis';
import { vote } from '@/lib/core/diagnosis/vote';
import { errorMessage, isRefusal } from '@/lib/core/errors';
import { formatCount, plural } from '@/lib/core/format';
import { forEachAtOnce } from '@/lib/eval/at-once';
import { prepareDiagnosis, toDiagnosis } from '@/lib/eval/diagnosis/diagnose-run';
import { ABSTAIN } from '@/lib/eval/method';
import { storeDiagnoses } from '../labels/store-diagnoses';
import { RUN_ROW, runIn, RUNS, UNFILTERED, type RunRow } from '../labels/visibility';
import { loadProject } from '../platform/context';
import { isDatabaseDown } from '../platform/database/outage';
import { db, type Row } from '../platform/db';
import { defineJob, type RunningJob } from '../platform/jobs/define-job';
import { createPacer } from '../platform/jobs/give-way';
import { log } from '../platform/log';
import { withRoomForRun } from '../steps/stored-size';
import { chooseMethods, settingsSql, type ChosenMethod } from './diagnosis-settings';
import { openForMethod } from './method-input';

export const diagnosisInputSchema = z.object({
  methods: z.array(z.string()),
  runIds: z.array(z.number()),
  /** Started for runs that had just arrived, and not by a person. */
  onArrival: z.boolean().optional(),
});
export type DiagnosisInput = z.infer<typeof diagnosisInputSchema>;

type ReadyMethod = ChosenMethod & { diagnose: Awaited<ReturnType<typeof prepareDiagnosis>> };

/** Each run under way is in memory, so this bounds the job whatever an endpoint allows. */
const MOST_RUNS_AT_ONCE = 16;

/** What this process is asking now, so that two jobs that meet on a run do not both pay for it. */
const underWay = new Map<string, Promise<unknown>>();

async function inTurn<T>(key: string, work: () => Promise<T>): Promise<T> {
  while (underWay.has(key)) await underWay.get(key)?.catch(() => undefined);
  const result = work().finally(() => underWay.delete(key));
  underWay.set(key, result);
  return result;
}

/** The next run would meet the same fault: the endpoint or the database is down, or the budget spent. */
function endsTheJob(error: unknown): boolean {
  if (isRefusal(error)) return ['unavailable', 'rate_limited'].includes(error.code);
  return isDatabaseDown(error);
}

async function storeIfRunRemains(
  projectId: number,
  given: Parameters<typeof storeDiagnoses>[2][number],
): Promise<void> {
  await storeDiagnoses(db(), projectId, [given]).catch(async (error: unknown) => {
    if (await runIn(db(), RUNS, given.runId)) throw error;
  });
}

/** The stored answer if it still holds, or else a new one. Undefined for a run that was removed. */
async function answer(
  projectId: number,
  runId: number,
  ready: ReadyMethod,
  signal: AbortSignal,
): Promise<Diagnosis | undefined> {
  signal.throwIfAborted();
  // Read for each run, since a lead can hide the grading while the job is under way.
  const project = await loadProject(db(), projectId);
  const { name } = ready.method;
  const [row] = await db().$queryRaw<(RunRow & { settings: string })[]>`
    SELECT ${RUN_ROW}, ${settingsSql(project, ready)} AS settings FROM ${RUNS} r WHERE id = ${runId}`;
  if (!row) return undefined;
  const [earlier] = await db().$queryRaw<Row.Diagnosis[]>`
    SELECT * FROM ${UNFILTERED.voting} d WHERE "runId" = ${runId} AND method = ${name} AND NOT failed`;
  if (earlier?.settings === row.settings) return diagnosisSchema.parse(earlier.label);

  let diagnosis: Diagnosis;
  try {
    const { run, aids } = await openForMethod(db(), project, row, ready.withGrading);
    diagnosis = await ready.diagnose(run, aids);
  } catch (error) {
    if (signal.aborted || endsTheJob(error)) throw error;
    if (!isRefusal(error)) log.error({ run: row.digest, method: name, error }, 'diagnosis failed');
    const miss = { ...ABSTAIN, reason: errorMessage(error).slice(0, 2000) };
    diagnosis = { ...toDiagnosis(name, miss, { task: row.task, steps: [] }), failed: true };
  }
  if (diagnosis.failed) signal.throwIfAborted();
  // A failure does not replace an answer that was paid for.
  if (!(diagnosis.failed && earlier)) {
    await storeIfRunRemains(projectId, { runId, diagnosis, settings: row.settings });
  }
  return diagnosis;
}

async function diagnoseRuns(job: RunningJob, { methods, runIds }: DiagnosisInput) {
  const project = await loadProject(db(), job.projectId ?? 0);
  const ready: ReadyMethod[] = [];
  for (const chosen of await chooseMethods(db(), project, methods, job.signal)) {
    ready.push({ ...chosen, diagnose: await prepareDiagnosis(chosen.method, chosen.context) });
  }

  // Anyone who manages the project reads these, blind or not, so they count work and never answers.
  const counts = { done: 0, failures: 0 };
  const report = (): void => {
    const failures = counts.failures ? `; ${plural(counts.failures, 'answer')} failed` : '';
    const text = `${formatCount(counts.done)} of ${plural(runIds.length, 'run')} done${failures}`;
    job.progress(counts.done, runIds.length, text);
  };

  async function diagnoseRun(runId: number): Promise<void> {
    const answers: Diagnosis[] = [];
    for (const each of ready) {
      const key = `${runId} ${each.method.name}`;
      const given = await inTurn(key, () => answer(project.id, runId, each, job.signal));
      if (!given) return;
      if (given.failed) counts.failures++;
      answers.push(given);
    }
    if (ready.length > 1) await storeIfRunRemains(project.id, { runId, diagnosis: vote(answers) });
  }

  const usesModel = ready.some(({ model }) => model);
  const atOnce = Math.max(...ready.map(({ model }) => model?.concurrency ?? 1));
  const giveWay = createPacer();
  report();
  await forEachAtOnce(runIds, Math.min(atOnce, MOST_RUNS_AT_ONCE), async (runId) => {
    await withRoomForRun(runId, () => diagnoseRun(runId));
    counts.done++;
    report();
    if (!usesModel) await giveWay();
  });
  return { failures: counts.failures };
}

export const diagnosisJob = defineJob({
  kind: 'diagnosis',
  slow: true,
  input: diagnosisInputSchema,
  run: diagnoseRuns,
});
