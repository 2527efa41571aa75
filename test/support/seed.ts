import { createHash, randomUUID } from 'node:crypto';
import type { Answer } from '@/lib/core/labels/answer';
import type { Role } from '@/lib/core/protocol/permissions';
import type { Policy } from '@/lib/core/protocol/policy';
import { queueFields } from '@/lib/core/protocol/queue';
import { reviewerKey } from '@/lib/core/protocol/reviewer-key';
import type { Run } from '@/lib/core/trace/run';
import type { Step } from '@/lib/core/trace/step';
import { summariseStep } from '@/lib/core/trace/summary';
import { stepTools } from '@/lib/core/trace/text';
import { reviewColumns, settleRuns } from '@/lib/server/labels/settle-runs';
import { userActor, type Project, type UserActor } from '@/lib/server/platform/context';
import { db, transaction, type Prisma } from '@/lib/server/platform/db';
import { insertProject } from '@/lib/server/projects/projects';
import { stepFacts } from '@/lib/server/steps/turns-and-errors';

export function seedProject(policy: Partial<Policy> = {}, name = 'Test project') {
  return transaction((tx) => insertProject(tx, { name, members: [], policy }));
}

/** A new account with these roles. With none, it is not a member. */
export async function seedMember(project: Project, ...roles: Role[]) {
  const name = `${roles[0] ?? 'outsider'}-${randomUUID().slice(0, 8)}`;
  const user = await db().user.create({ data: { name, email: `${name}@example.test` } });
  if (roles.length) {
    await db().member.create({ data: { projectId: project.id, userId: user.id, roles } });
  }
  return userActor(user);
}

export function plainSteps(count: number): Step[] {
  return Array.from({ length: count }, (_, index) => ({
    number: index + 1,
    sourceRef: String(index),
    actor: index % 2 ? 'assistant' : 'user',
    role: index % 2 ? 'agent' : 'user',
    error: false,
    parts: [{ type: 'text', text: `Message ${index + 1}` }],
  }));
}

let runsSeeded = 0;

/** A failed run of ten steps, queued by the project's policy. Returns its row. */
export async function seedRun(project: Project, given: Partial<Run> = {}) {
  const sourceId = given.sourceId ?? `run-${++runsSeeded}`;
  const id = given.id ?? createHash('md5').update(sourceId).digest('hex');
  const { steps = plainSteps(10), outcome = 'failed', task = `Task of ${sourceId}` } = given;
  const { taskId, trial, benchmark, taskCategory, model, agent, reference, finalAnswer } = given;
  const key = { projectId: project.id, name: given.source?.name ?? 'Tests' };
  const source = await db().source.upsert({
    where: { projectId_name: key },
    create: key,
    update: {},
  });
  const run = await db().run.create({
    data: {
      ...{ projectId: project.id, digest: id, stepsDigest: id, sourceKey: source.id, sourceId },
      ...{ task, taskId, trial, benchmark, taskCategory, model, agent, reference, finalAnswer },
      ...queueFields({ id, outcome }, project.policy),
      outcome,
      stepCount: steps.length,
      ...stepFacts(steps),
    },
  });
  await db().step.createMany({
    data: steps.map((step) => {
      const parts = JSON.stringify(step.parts);
      const summary = summariseStep(step);
      return { ...step, runId: run.id, parts, size: parts.length, summary, tools: stepTools(step) };
    }),
  });
  return run;
}

export function decisive(
  step: number,
  details: Partial<Omit<Answer, 'verdict' | 'steps'>> = {},
): Answer {
  return {
    verdict: 'decisive',
    steps: [step],
    failureClass: 'planning',
    taxonomy: 'default',
    shouldHave: 'Checked the result first.',
    confidence: 'high',
    findings: [],
    ...details,
  };
}

/** Stores a review directly, by a member or by a named data set, and settles the run. */
export function seedReview(
  project: Project,
  run: { id: number },
  by: UserActor | string,
  answer: Answer,
  columns: Partial<Prisma.ReviewUncheckedCreateInput> = {},
) {
  const who =
    typeof by === 'string'
      ? { origin: 'imported' as const, source: by }
      : { origin: 'person' as const, userId: by.id };
  return transaction(async (tx) => {
    const key = { projectId: project.id, runId: run.id, reviewerKey: reviewerKey(who) };
    const review = await tx.review.create({
      data: { ...key, ...who, ...reviewColumns(answer), ...columns },
    });
    await settleRuns(tx, project, [run.id]);
    return review;
  });
}
