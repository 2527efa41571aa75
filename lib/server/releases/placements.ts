import { isDeepStrictEqual } from 'node:util';
import {
  DEFAULT_SPLITS,
  placeRuns,
  splitSettingsSchema,
  type Placement,
  type SplitSettings,
  type TaskOfRun,
} from '@/lib/core/release/splits';
import { splitLineSchema } from '@/lib/formats/release/lines';
import { readReleaseLines } from '@/lib/formats/release/read';
import { RUNS } from '../labels/visibility';
import type { Db } from '../platform/db';
import { openManifest, recordedManifest } from './stored-release';

const finished = (projectId: number) =>
  ({ where: { projectId, digest: { not: null } }, orderBy: { createdAt: 'desc' } }) as const;

/** The settings that keep the next release's splits in line with the last one's. */
export async function lastSplits(db: Db, projectId: number): Promise<SplitSettings> {
  const last = await db.release.findFirst({ ...finished(projectId), select: { options: true } });
  return splitSettingsSchema.safeParse(last?.options).data ?? DEFAULT_SPLITS;
}

/** Each run's latest place under these settings. A reopened run may have missed a release or two. */
async function earlierPlacements(
  db: Db,
  projectId: number,
  settings: SplitSettings,
): Promise<Map<string, Placement>> {
  const earlier = new Map<string, Placement>();
  const select = { id: true, options: true };
  for (const { id, options } of await db.release.findMany({ ...finished(projectId), select })) {
    if (!isDeepStrictEqual(options, settings)) continue;
    // Copies of a withdrawn release may be in use, so its splits still bind.
    const row = await db.release.findUniqueOrThrow({ where: { id } });
    const release = openManifest(recordedManifest(row));
    for await (const line of readReleaseLines(release, 'splits.jsonl', splitLineSchema)) {
      const { run, taskId, split, slice } = line;
      if (!earlier.has(run)) earlier.set(run, { taskId, split, slice });
    }
  }
  return earlier;
}

/** The split of every run of the project, by its public id. */
export async function placeProjectRuns(
  db: Db,
  projectId: number,
  settings: SplitSettings,
): Promise<Map<string, Placement>> {
  const earlier = await earlierPlacements(db, projectId, settings);
  // A run with no task text stands for a task of its own.
  const runs = await db.$queryRaw<TaskOfRun[]>`
    SELECT digest AS id, "taskId", left(encode(sha256(convert_to(
      coalesce(nullif(btrim(regexp_replace(task, '[[:space:]]+', ' ', 'g')), ''), digest), 'UTF8')), 'hex'), 16) AS "taskDigest"
    FROM ${RUNS} r WHERE "projectId" = ${projectId} ORDER BY digest COLLATE "C"`;
  return placeRuns(runs, settings, earlier);
}
