import type { Answer } from '@/lib/core/labels/answer';
import type { Policy } from '@/lib/core/protocol/policy';
import { settleRuns } from '@/lib/server/labels/settle-runs';
import type { Project } from '@/lib/server/platform/context';
import { db, json } from '@/lib/server/platform/db';
import { decisive, seedMember, seedProject, seedReview, seedRun } from './seed';

/** A project with a lead, a lead who also annotates, and an annotator. */
export async function seedTeam(policy: Partial<Policy> = {}) {
  const row = await seedProject(policy);
  return {
    row,
    project: row.slug,
    lead: await seedMember(row, 'lead'),
    blindLead: await seedMember(row, 'lead', 'annotator'),
    annotator: await seedMember(row, 'annotator'),
  };
}

/** A run with one imported review at each of these steps. */
export async function seedReviewedRun(
  project: Project,
  steps: number[],
  given?: Parameters<typeof seedRun>[1],
) {
  const run = await seedRun(project, given);
  for (const [at, step] of steps.entries()) {
    await seedReview(project, run, `Data set ${at + 1}`, decisive(step));
  }
  return run;
}

export async function seedRuling(project: Project, run: { id: number }, answer: Answer) {
  await db().ruling.create({
    data: { projectId: project.id, runId: run.id, answer: json(answer), rationale: 'Earliest' },
  });
  await settleRuns(db(), project, [run.id]);
}

export function storedRun({ id }: { id: number }) {
  return db().run.findUniqueOrThrow({ where: { id }, include: { reviews: true, rulings: true } });
}
