// The projects and runs that the heavy actions work on, written straight to the database.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { JobView } from '@/lib/core/api/jobs';
import type { Policy } from '@/lib/core/protocol/policy';
import { SIGNS_VERSION } from '@/lib/eval/insights/signs';
import type { Project } from '@/lib/server/platform/context';
import { db, Prisma, transaction, type Db } from '@/lib/server/platform/db';
import { resolveProject } from '@/lib/server/projects/projects';
import { FACTS_VERSION } from '@/lib/server/steps/turns-and-errors';
import type { ApiClient } from '@/test/support/api-client';
import { seedCampaign, seedSigns, type CampaignSize } from '../support/seed-campaign';

export interface Scene {
  lead: ApiClient;
  /** The large project, in which the bystander reviews. */
  project: Project;
  /** A full size, at the scale that was asked for. */
  sized: (full: number) => number;
}

/** One go at a heavy action. It throws unless the work was really done. */
export type Work = () => Promise<void>;

/** Sets an action up. What it returns prepares each go, with inputs that no kept result fits. */
export type Action = (scene: Scene) => Promise<(go: number) => Promise<Work>>;

export function check(holds: unknown, otherwise: string): asserts holds {
  if (!holds) throw new Error(otherwise);
}

/** Spares the worker its periodic work on seeded runs, which would keep the server from being idle. */
async function markWorkedOut(tx: Db, runs: Prisma.Sql, stepsInTurn: number): Promise<void> {
  await tx.$executeRaw`
    UPDATE "Run" SET "factsVersion" = ${FACTS_VERSION}, "signsVersion" = ${SIGNS_VERSION},
      "turnStarts" = ARRAY(SELECT generate_series(1, "stepCount", ${stepsInTurn}::int))
    WHERE ${runs}`;
  await tx.$executeRaw`
    INSERT INTO "RunWords" ("runId", "projectId") SELECT id, "projectId" FROM "Run" WHERE ${runs}
    ON CONFLICT DO NOTHING`;
}

export async function seedProject(lead: ApiClient, size: CampaignSize): Promise<Project> {
  const { slug } = await lead.call('POST /projects', { name: `Campaign of ${size.runs}` });
  const project = await resolveProject(slug);
  await seedCampaign(project, { ...size, steps: true, stepCount: 18 });
  // A run in a batch would not follow a change of policy.
  await db().run.updateMany({ where: { projectId: project.id }, data: { batchId: null } });
  await markWorkedOut(db(), Prisma.sql`"projectId" = ${project.id}`, 1);
  await seedSigns(project);
  return project;
}

/** An empty project whose lead also reviews. */
export async function sideProject(lead: ApiClient, policy: Partial<Policy> = {}): Promise<Project> {
  const { slug } = await lead.call('POST /projects', { name: `Side ${randomUUID()}` });
  const project = await resolveProject(slug);
  await db().member.updateMany({
    where: { projectId: project.id },
    data: { roles: ['lead', 'annotator'] },
  });
  await lead.call('PATCH /projects/{project}/policy', { project: slug, policy });
  return project;
}

/** Stores a queued run, and resolves to its id. `parts` is the JSON text of the step `n`. */
export function addRun(project: Project, steps: number, parts: Prisma.Sql): Promise<string> {
  const [projectId, digest] = [project.id, randomUUID().replaceAll('-', '')];
  return transaction(async (tx) => {
    const source = await tx.source.create({ data: { projectId, name: digest } });
    const { id } = await tx.run.create({
      data: {
        ...{ projectId, digest, stepsDigest: digest, sourceId: digest, sourceKey: source.id },
        ...{ task: 'Look up every order.', outcome: 'failed', stepCount: steps },
        ...{ state: 'open', reviewsWanted: 1, openSlots: 1 },
      },
    });
    await tx.$executeRaw`
      INSERT INTO "Step" ("runId", number, "sourceRef", actor, role, error, summary, tools, size, parts)
      SELECT ${id}, n, (n - 1)::text, role, role, false, left(parts, 80), '{}', length(parts), parts
      FROM generate_series(1, ${steps}::int) n, concat(${parts}) parts,
        concat(CASE n % 2 WHEN 1 THEN 'agent' ELSE 'tool' END) role`;
    await markWorkedOut(tx, Prisma.sql`id = ${id}`, 2);
    return digest;
  });
}

/** Calls and their results by turns. Each names a new order, and one call in ten is malformed. */
export function addLongRun(project: Project, steps: number): Promise<string> {
  const order = Prisma.sql`'order_' || 100000 + (n + 1) / 2`;
  const parts = Prisma.sql`json_build_array(CASE n % 2
    WHEN 1 THEN json_build_object('type', 'tool_call', 'name', 'get_order',
      'arguments', concat('{"order": "', ${order}, CASE WHEN n % 20 < 19 THEN '"}' END))
    ELSE json_build_object('type', 'tool_result', 'name', 'get_order', 'isError', n % 20 = 0,
      'text', json_build_object('order', ${order}, 'status', repeat('packed and sent ', 10))::text)
    END)`;
  return addRun(project, steps, parts);
}

export async function jobSucceeds(lead: ApiClient, project: string, job: JobView): Promise<void> {
  while (job.status === 'queued' || job.status === 'running') {
    await sleep(250);
    job = await lead.call('GET /projects/{project}/jobs/{job}', { project, job: job.id });
  }
  check(job.status === 'succeeded', `The job ${job.kind} ended as ${job.status}: ${job.error}`);
}

export async function issueToken(
  lead: ApiClient,
  project: string,
  purpose: 'live' | 'agent',
): Promise<(path: string, input: object) => Promise<string>> {
  const made = { project, name: 'bench', purpose, unblind: true };
  const { token } = await lead.call('POST /projects/{project}/tokens', made);
  return async (path, input) => {
    const reply = await fetch(`${lead.url}/api/v1/projects/${project}/${path}`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${token}`,
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
      },
      body: JSON.stringify(input),
    });
    const text = await reply.text();
    check(reply.ok, `${path} answered ${reply.status}: ${text}`);
    return text;
  };
}
