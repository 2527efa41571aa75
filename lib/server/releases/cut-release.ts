import { randomUUID } from 'node:crypto';
import * as contracts from '@/lib/core/api/releases';
import { Refusal } from '@/lib/core/errors';
import { enqueueJob } from '../platform/jobs/enqueue-job';
import { operation } from '../platform/operation';
import { lastSplits } from './placements';
import { releaseJob } from './release-job';
import { addMasks } from './stored-masks';

export const cutRelease = operation(contracts.cutRelease, async (ctx, input) => {
  const { db, userId } = ctx;
  const { name, notes, redact } = input;
  const projectId = ctx.project.id;
  await db.$executeRaw`SELECT pg_advisory_xact_lock(hashtext(${`release:${projectId}:${name}`}))`;

  const taken = await db.release.findUnique({ where: { projectId_name: { projectId, name } } });
  if (taken?.digest) {
    throw new Refusal(
      'conflict',
      `There is already a release "${name}", and a release never changes. Choose another name.`,
    );
  }
  if (taken) {
    const working = {
      id: taken.jobId ?? '',
      status: { in: ['queued' as const, 'running' as const] },
    };
    if (await db.job.count({ where: working })) {
      throw new Refusal('conflict', `Release "${name}" is being cut now.`);
    }
    await db.release.delete({ where: { id: taken.id } });
  }

  const unmasked = await addMasks(db, projectId, redact);
  const id = randomUUID();
  const splits = input.splits ?? (await lastSplits(db, projectId));
  const job = await enqueueJob(db, {
    kind: releaseJob.kind,
    projectId,
    userId,
    input: { release: id, notes, redact },
    runHere: ctx.actor.kind === 'operator',
  });
  await db.release.create({ data: { id, projectId, name, jobId: job.id, options: splits } });
  const masks = { added: redact.hits.length + redact.texts.length, removed: unmasked };
  await ctx.audit({ detail: { name, splits, redactedKinds: redact.kinds, masks } });
  return { id, name, job };
});
