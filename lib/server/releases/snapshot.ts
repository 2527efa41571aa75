import { labelsOn, UNFILTERED } from '../labels/visibility';
import { hasBlob, readBlob } from '../platform/blobs';
import { loadProject } from '../platform/context';
import { db, type Db } from '../platform/db';
import type { RunningJob } from '../platform/jobs/define-job';
import { createPacer } from '../platform/jobs/give-way';
import { betweenChanges } from '../platform/large-change';
import { withTightHeap } from '../platform/tight-heap';
import { releasedRuns, releaseFacts, type ReleaseChoices } from './contents';
import type { Mask } from './masking/masks';
import { placeProjectRuns } from './placements';
import { readRuns, runSizes } from './read-runs';
import { releasedLabels } from './released-labels';
import { projectMasks, projectPeople } from './stored-masks';
import type { ReleaseEntry, ReleaseInput } from './writer/input';

const LONGEST_SNAPSHOT_MS = 24 * 3_600_000;

interface SnapshotOptions {
  projectId: number;
  choices: ReleaseChoices;
  job: RunningJob;
  /** What each pass over the runs is for, as the job's progress names it. */
  passes: string[];
}

interface Snapshot extends ReleaseInput {
  /** The keys of the runs that have a final label. */
  labelledRuns: number[];
  masks: Mask[];
}

async function read(
  tx: Db,
  { projectId, choices, job, passes }: SnapshotOptions,
): Promise<Snapshot> {
  job.progress(0, null, 'Measuring agreement');
  const project = await loadProject(tx, projectId);
  const runs = await runSizes(tx, releasedRuns(projectId));
  const placements = await placeProjectRuns(tx, projectId, choices.splits);
  let done = 0;

  async function* entries(): AsyncGenerator<ReleaseEntry> {
    const pass = passes[done / runs.length];
    const giveWay = createPacer();
    for await (const page of readRuns(tx, releasedRuns(projectId), runs)) {
      await giveWay();
      const ids = page.map(({ row }) => row.id);
      const reviews = await labelsOn(tx, UNFILTERED.releasing.reviews, ids);
      const rulings = await labelsOn(tx, UNFILTERED.releasing.rulings, ids);
      for (const { row, run } of page) {
        job.signal.throwIfAborted();
        const placement = placements.get(run.id);
        if (!placement) throw new Error(`Run ${run.id} has no split.`);
        const own = ({ runId }: { runId: number }): boolean => runId === row.id;
        yield {
          run,
          placement,
          control: row.purpose === 'control',
          ...releasedLabels(project, row, reviews.filter(own), rulings.filter(own)),
        };
        job.progress(++done, runs.length * passes.length, pass);
      }
    }
  }

  const labelled = await tx.$queryRaw<{ id: number; sourceId: string }[]>`
    SELECT id, "sourceId" FROM ${releasedRuns(projectId)} r WHERE "finalVerdict" IS NOT NULL`;
  return {
    facts: await releaseFacts(tx, project, choices),
    entries,
    labelledRuns: labelled.map(({ id }) => id),
    labelledSourceIds: labelled.map(({ sourceId }) => sourceId),
    async image(digest) {
      const held = await tx.image.count({ where: { projectId, digest } });
      return held && (await hasBlob(digest)) ? readBlob(digest) : null;
    },
    people: await projectPeople(tx, projectId),
    masks: await projectMasks(tx, projectId),
  };
}

/** Calls `use` with the project as it stands at one moment, however much is submitted meanwhile. */
export function withSnapshot<T>(
  options: SnapshotOptions,
  use: (snapshot: Snapshot) => Promise<T>,
): Promise<T> {
  return withTightHeap(() =>
    betweenChanges(
      options.projectId,
      async (tx) => use(await read(tx, options)),
      (inside) =>
        db().$transaction(inside, {
          isolationLevel: 'RepeatableRead',
          maxWait: 20_000,
          timeout: LONGEST_SNAPSHOT_MS,
        }),
    ),
  );
}
