import type { GivenFields } from '@/lib/core/imports/given-fields';
import { queueFields } from '@/lib/core/protocol/queue';
import type { Run, Source } from '@/lib/core/trace/run';
import type { Image, Problem } from '@/lib/formats';
import { identify, stepsDigest } from '@/lib/formats/pipeline/identity';
import { missingFacts } from '@/lib/formats/pipeline/run-set';
import { Twins } from '@/lib/formats/pipeline/twins';
import { putBlob } from '../platform/blobs';
import { holdBlobsUntilCommit } from '../platform/blobs/removal';
import type { Project } from '../platform/context';
import { Prisma, type Db } from '../platform/db';
import { factsAtImport } from '../steps/turns-and-errors';
import { copySteps } from './copy-steps';
import {
  lockRunSet,
  mergeIntoRuns,
  type Addition,
  type Merged,
  type StoreOptions,
} from './merge-into-runs';
import { addStepFacts } from './step-facts';
import { possibleTwins, type StoredRun } from './stored-run';

export interface IncomingRun {
  run: Run;
  /** The digest of its steps, if that is at hand. */
  digest?: string;
  images?: Image[];
  /** Those of its fields that a person gave it. */
  set?: GivenFields;
  from?: Pick<Problem, 'file' | 'place'>;
}

export interface Stored extends Merged {
  /** For each run given, in order: its row's id, its public id and whether it was new. */
  runs: { key: number; id: string; added: boolean }[];
}

/** A run with the task id and trial that it will have once the arrivals so far are merged into it. */
type SameStepsRun = Pick<StoredRun, 'id' | 'taskId' | 'trial' | 'metadata'> & { stored: StoredRun };

function sameStepsRun(stored: StoredRun): SameStepsRun {
  const { id, taskId, trial, metadata } = stored;
  return { id, taskId, trial, metadata, stored };
}

/** A source keeps the terms that it first came with, or that a lead has set since. */
async function sourceKeys(
  tx: Db,
  projectId: number,
  given: Source[],
): Promise<Map<string, number>> {
  const keys = new Map<string, number>();
  for (const source of new Map(given.map((one) => [JSON.stringify(one), one])).values()) {
    const { name, credit, licence, mayReshare, mayTrain } = source;
    const { id } = await tx.source.upsert({
      where: { projectId_name: { projectId, name } },
      create: { projectId, name, credit, licence, mayReshare, mayTrain },
      update: {},
    });
    keys.set(name, id);
  }
  return keys;
}

async function storeImages(tx: Db, projectId: number, given: Image[]): Promise<void> {
  if (!given.length) return;
  const images = [...new Map(given.map((image) => [image.digest, image])).values()];
  await holdBlobsUntilCommit(tx);
  for (const { bytes } of images) await putBlob(bytes);
  await tx.image.createMany({
    data: images.map(({ digest, mediaType, bytes }) => ({
      projectId,
      digest,
      mediaType,
      size: bytes.length,
    })),
    skipDuplicates: true,
  });
}

const COLUMNS = Prisma.sql`digest, "stepsDigest", "sourceKey", "sourceId", format, task, "taskId", trial,
  benchmark, "taskCategory", model, agent, versions, tools, metadata, outcome, score, "finalAnswer",
  reference, grading, "stepCount", state, "reviewsWanted", "openSlots", "queueOrder", "factsVersion",
  "turnStarts", "noteSteps", "errorSteps"`;

async function insertRuns(
  tx: Db,
  project: Project,
  fresh: Map<StoredRun, Run>,
  sources: Map<string, number>,
  importId?: string,
): Promise<void> {
  if (!fresh.size) return;
  const rows = [...fresh].map(([{ id, digest }, { steps, labels, source, ...run }]) => ({
    ...run,
    ...queueFields({ id, outcome: run.outcome }, project.policy),
    ...factsAtImport(steps, labels.length > 0),
    digest: id,
    stepsDigest: digest,
    sourceKey: sources.get(source.name),
    format: source.format,
    stepCount: steps.length,
    id: undefined,
  }));
  const inserted = await tx.$queryRaw<{ id: number; digest: string }[]>`
    INSERT INTO "Run" ("projectId", "importId", ${COLUMNS})
    SELECT ${project.id}::int, ${importId ?? null}::text, ${COLUMNS}
    FROM json_populate_recordset(NULL::"Run", ${JSON.stringify(rows)}::json)
    RETURNING id, digest`;
  const keys = new Map(inserted.map((row) => [row.digest, row.id]));
  for (const stored of fresh.keys()) stored.key = keys.get(stored.id) ?? 0;
  const stepsOfRuns = [...fresh].map(([{ key }, { steps }]) => ({ runId: key, steps }));
  await copySteps(tx, stepsOfRuns);
  await addStepFacts(tx, stepsOfRuns);
}

/**
 * Stores finished runs (see `finishRun`) with their images and labels, in the caller's transaction.
 * A run that the project already has only gains what it lacks.
 */
export async function storeRuns(
  tx: Db,
  project: Project,
  given: (Run | IncomingRun)[],
  options: StoreOptions = {},
): Promise<Stored> {
  const arrivals = given
    .map((item): IncomingRun => ('run' in item ? item : { run: item }))
    .map((item) => ({ ...item, digest: item.digest ?? stepsDigest(item.run.steps) }));
  await storeImages(
    tx,
    project.id,
    arrivals.flatMap(({ images }) => images ?? []),
  );
  await lockRunSet(tx, project);
  const byDigest = new Map(arrivals.map(({ digest }) => [digest, new Twins<SameStepsRun>()]));
  for (const known of await possibleTwins(tx, project.id, arrivals)) {
    byDigest.get(known.digest)?.add(sameStepsRun(known));
  }
  const fresh = new Map<StoredRun, Run>();
  const additions: Addition[] = [];
  const placed = arrivals.map(({ run, digest, set, from = { file: run.sourceId } }) => {
    const twins = byDigest.get(digest) ?? new Twins<SameStepsRun>();
    const found = identify(run, digest, twins.near(run, digest));
    const added = 'id' in found;
    const stored = added
      ? { ...missingFacts({}, run), key: 0, id: found.id, sourceId: run.sourceId, digest }
      : found.same.stored;
    if (added) {
      twins.add(sameStepsRun(stored));
      fresh.set(stored, run);
    } else {
      found.same.taskId ??= run.taskId;
      found.same.trial ??= run.trial;
      found.same.metadata = { ...run.metadata, ...found.same.metadata };
    }
    if (!added || run.labels.length) {
      const steps = added ? undefined : run.steps;
      additions.push({ run: stored, facts: run, set, steps, labels: run.labels, from });
    }
    return { stored, added };
  });
  const sources = await sourceKeys(
    tx,
    project.id,
    arrivals.map(({ run }) => run.source),
  );
  await insertRuns(tx, project, fresh, sources, options.importId);
  const merged = await mergeIntoRuns(tx, project, additions, options);
  return { ...merged, runs: placed.map(({ stored: { key, id }, added }) => ({ key, id, added })) };
}
