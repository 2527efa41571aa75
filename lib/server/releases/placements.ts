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
import type { Db } from '../platform/db';
import { openRelease } from './stored-release';

const finished = (projectId: number) =>
  ({ where: { projectId, digest: { not: null } }, orderBy: { createdAt: 'desc' } }) as const;

/** The settings that keep the next release's splits in line with the last one's. */
export async function lastSplits(db: Db, projectId: number): Promise<SplitSettings> {
  const last = await db.release.findFirst({ ...finished(projectId), select: { options: true } });
  return splitSettingsSchema.safeParse(last?.options).data ?? DEFAULT_SPLITS;
}

/** The split of every run of the project, by its public id. */
export async function placeProjectRuns(
  db: Db,
  projectId: number,
  settings: SplitSettings,
): Promise<Map<string, Placement>> {
  const earlier = new Map<string, Placement>();
  const last = await db.release.findFirst(finished(projectId));
  if (last && isDeepStrictEqual(last.options, settings)) {
    for await (const line of readReleaseLines(openRelease(last), 'splits.jsonl', splitLineSchema)) {
      earlier.set(line.run, { taskId: line.taskId, split: line.split, slice: line.slice });
    }
  }
  // A run with no task text stands for a task of its own.
  const runs = await db.$queryRaw<TaskOfRun[]>`
    SELECT digest AS id, "taskId", left(encode(sha256(convert_to(
      coalesce(nullif(btrim(regexp_replace(task, '[[:space:]]+', ' ', 'g')), ''), digest), 'UTF8')), 'hex'), 16) AS "taskDigest"
    FROM "Run" WHERE "projectId" = ${projectId} ORDER BY digest COLLATE "C"`;
  return placeRuns(runs, settings, earlier);
}
