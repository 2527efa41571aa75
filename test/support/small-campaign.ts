import type { Answer } from '@/lib/core/labels/answer';
import type { Policy } from '@/lib/core/protocol/policy';
import type { UserActor } from '@/lib/server/platform/context';
import { db } from '@/lib/server/platform/db';
import { claimRun, submitReview } from '@/lib/server/reviews';
import { seedMember, seedProject, seedRun } from './seed';

/** A project with one queued run, a lead, two annotators and an adjudicator. */
export async function smallCampaign(policy: Partial<Policy> = {}) {
  const project = await seedProject(policy);
  const run = await seedRun(project);
  const scope = { project: project.slug };
  const target = { ...scope, run: run.digest };
  return {
    project,
    run,
    scope,
    target,
    lead: await seedMember(project, 'lead'),
    a: await seedMember(project, 'annotator'),
    b: await seedMember(project, 'annotator'),
    judge: await seedMember(project, 'adjudicator'),
    row: () => db().run.findUniqueOrThrow({ where: { id: run.id } }),
    /** Claims the actor's next run and submits this answer on it. */
    async review(actor: UserActor, answer: Answer) {
      const { assignment } = await claimRun(actor, scope);
      return submitReview(actor, { ...scope, run: assignment!.view.run.id, answer });
    },
    expireLeases: () =>
      db().assignment.updateMany({
        where: { projectId: project.id },
        data: { leaseUntil: new Date(0) },
      }),
  };
}
