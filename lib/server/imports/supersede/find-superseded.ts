// Likeness cannot tell a corrected reading from another version of an agent doing the same task. So
// an earlier import's original files are read again: a stored run that they no longer give is
// superseded only by a run with exactly the steps that they give now.
import { createHash } from 'node:crypto';
import { importOptionsSchema } from '@/lib/core/api/imports';
import { groupBy } from '@/lib/core/group-by';
import type { Run } from '@/lib/core/trace/run';
import type { Entry } from '@/lib/formats';
import { chunksOf } from '@/lib/formats/files/entry';
import type { RunEvent } from '@/lib/formats/pipeline/events';
import { READERS_VERSION } from '@/lib/formats/pipeline/identity';
import { TableAuthors } from '@/lib/formats/table/authors';
import { RUNS } from '../../labels/visibility';
import { hasBlob } from '../../platform/blobs';
import { db, type Row } from '../../platform/db';
import { readSteps } from '../../steps/read-steps';
import { importEntries, readInput, type ImportInput } from '../read-input';
import { pairReadings, wordsOf, type Reading } from './pair-readings';

/** A run of the input, without its steps. */
export interface Arrival extends Pick<Run, 'id' | 'sourceId' | 'taskId' | 'trial'> {
  digest: string;
  taskHash: string;
  original: Entry;
}

/** `id` is the one that the run has in the project. */
export function arrivalOf({ run, digest, from }: RunEvent, id: string): Arrival {
  const { sourceId, taskId, trial } = run;
  const taskHash = createHash('md5').update(run.task).digest('hex');
  return { id, sourceId, taskId, trial, digest, taskHash, original: from.original };
}

interface OldRun {
  key: number;
  id: string;
  sourceId: string;
  digest: string;
  stepCount: number;
}

export interface Superseded {
  old: OldRun;
  /** The ids of the runs that take its place. */
  by: string[];
}

/** The other imports that kept a file with the same bytes as one of these. */
async function importsWithFiles(
  projectId: number,
  originals: Set<Entry>,
  except: string,
): Promise<string[]> {
  const bySize = groupBy([...originals], ({ size }) => size);
  const kept = await db().$queryRaw<Row.ImportFile[]>`
    SELECT f.* FROM "ImportFile" f JOIN "Import" i ON i.id = f."importId"
    WHERE i."projectId" = ${projectId} AND i.id <> ${except} AND i."startedAt" IS NOT NULL
      AND f.size = ANY(${[...bySize.keys()]}::float[])`;
  const digests = new Set<string>();
  for (const size of new Set(kept.map((file) => file.size))) {
    for (const entry of bySize.get(size) ?? []) {
      const hash = createHash('sha256');
      for await (const chunk of chunksOf(entry)) hash.update(chunk);
      digests.add(hash.digest('hex'));
    }
  }
  return [
    ...new Set(kept.flatMap(({ digest, importId }) => (digests.has(digest) ? importId : []))),
  ];
}

/**
 * The imports worth reading again. They added a run that the input lacks, and either had one of its
 * files, or were read by older readers and gave that run one of its source ids or tasks.
 */
async function earlierImports(
  projectId: number,
  arrivals: Arrival[],
  except: string,
): Promise<{ id: string; sharesFile: boolean }[]> {
  const originals = new Set(arrivals.map(({ original }) => original));
  const sharing = await importsWithFiles(projectId, originals, except);
  const older = await db().import.count({
    where: { projectId, startedAt: { not: null }, readersVersion: { lt: READERS_VERSION } },
  });
  if (!sharing.length && !older) return [];
  const all = (field: 'digest' | 'sourceId' | 'taskHash') => arrivals.map((run) => run[field]);
  return db().$queryRaw`
    SELECT DISTINCT i.id, i.id = ANY(${sharing}::text[]) AS "sharesFile"
    FROM "Import" i JOIN ${RUNS} r ON r."importId" = i.id
    WHERE r."projectId" = ${projectId} AND r."stepsDigest" <> ALL(${all('digest')}::text[])
      AND r.id NOT IN (SELECT "oldRunId" FROM "Supersession" s
        JOIN "Import" found ON found.id = s."importId" WHERE found."undoneAt" IS NULL)
      AND (i.id = ANY(${sharing}::text[]) OR (i."readersVersion" < ${READERS_VERSION} AND (
        r."sourceId" = ANY(${all('sourceId')}::text[]) OR md5(r.task) = ANY(${all('taskHash')}::text[]))))`;
}

type NewReading = Reading & Pick<Arrival, 'digest' | 'taskId' | 'trial'>;

/** An import's runs that its files no longer give, each with what they give instead. */
async function readAgain(
  projectId: number,
  { id, sharesFile }: { id: string; sharesFile: boolean },
  input: ImportInput,
): Promise<[OldRun, NewReading][]> {
  const row = await db().import.findUniqueOrThrow({ where: { id }, include: { files: true } });
  // The runs of a lost file would look as if they had been misread.
  for (const { digest } of row.files) if (!(await hasBlob(digest))) return [];
  const stored = await db().$queryRaw<OldRun[]>`
    SELECT id AS key, digest AS id, "sourceId", "stepsDigest" AS digest, "stepCount" FROM ${RUNS} r
    WHERE "projectId" = ${projectId} AND "importId" = ${id} ORDER BY key`;
  const known = new Set(stored.map(({ digest, sourceId }) => digest + sourceId));
  const unchanged = new Set<string>();
  const after: NewReading[] = [];
  // The same file may be given again to say how it should be read.
  const options = sharesFile ? input.options : importOptionsSchema.parse(row.options);
  const again: ImportInput = {
    files: importEntries(row.files),
    options: { ...options, labels: 'ignore' },
    signal: input.signal,
  };
  for await (const event of readInput(undefined, again, new TableAuthors())) {
    if (event.type !== 'run') continue;
    const { digest, run } = event;
    const { sourceId, taskId, trial } = run;
    unchanged.add(digest);
    // A corrected run can turn out to be one that is stored under another source id.
    if (known.has(digest + sourceId)) continue;
    after.push({ digest, sourceId, taskId, trial, words: wordsOf(run.steps) });
  }
  const before: (Reading & { run: OldRun })[] = [];
  for (const run of after.length ? stored.filter(({ digest }) => !unchanged.has(digest)) : []) {
    const steps = await readSteps(db(), run.key, { from: 1, limit: run.stepCount });
    before.push({ run, sourceId: run.sourceId, words: wordsOf(steps) });
  }
  return pairReadings(before, after).map(([{ run }, reading]) => [run, reading]);
}

/**
 * The stored runs that the input's runs supersede. `asStored` names the earlier imports whose files
 * still give the runs that are stored.
 */
export async function findSuperseded(
  projectId: number,
  arrivals: Arrival[],
  input: ImportInput & { importId?: string },
): Promise<{ found: Superseded[]; asStored: string[] }> {
  const byDigest = groupBy(arrivals, ({ digest }) => digest);
  const found: Superseded[] = [];
  const asStored: string[] = [];
  for (const earlier of await earlierImports(projectId, arrivals, input.importId ?? '')) {
    const pairs = await readAgain(projectId, earlier, input);
    if (!pairs.length && !earlier.sharesFile) asStored.push(earlier.id);
    for (const [old, own] of groupBy(pairs, ([run]) => run)) {
      const ids = own.flatMap(([, { digest, sourceId, taskId, trial }]) => {
        // Trials of one task can have the same steps.
        const twins = byDigest.get(digest) ?? [];
        const named = twins.filter((twin) => twin.sourceId === sourceId);
        const agrees = (a?: string, b?: string) => !a || !b || a === b;
        return (named.length ? named : twins)
          .filter((twin) => agrees(twin.taskId, taskId) && agrees(twin.trial, trial))
          .map((twin) => twin.id);
      });
      if (ids.length && !byDigest.has(old.digest)) found.push({ old, by: [...new Set(ids)] });
    }
  }
  return { found, asStored };
}
