import { randomUUID } from 'node:crypto';
import * as contracts from '@/lib/core/api/projects';
import { projectNameSchema } from '@/lib/core/api/projects';
import { Refusal } from '@/lib/core/errors';
import { DEFAULT_GUIDELINE } from '@/lib/core/guidelines/default-guideline';
import { DEFAULT_TAXONOMY } from '@/lib/core/labels/taxonomy-presets';
import type { Role } from '@/lib/core/protocol/permissions';
import { DEFAULT_POLICY, type Policy } from '@/lib/core/protocol/policy';
import { oldAndNew, writeAudit } from '../platform/audit';
import { requireUser, toProject, type Context, type Project } from '../platform/context';
import { json, transaction, type Db } from '../platform/db';
import { defineLargeChange, isChanging } from '../platform/large-change';
import { operation } from '../platform/operation';

/** A project's lead can invite new accounts, so making one is kept to people who already can. */
async function mayCreateProjects(ctx: Context): Promise<boolean> {
  const user = requireUser(ctx);
  if (user.isOperator) return true;
  return (await ctx.db.member.count({ where: { userId: user.id, roles: { has: 'lead' } } })) > 0;
}

export async function requireMayCreate(ctx: Context): Promise<void> {
  if (await mayCreateProjects(ctx)) return;
  throw new Refusal('forbidden', 'Only someone who already leads a project can create one.');
}

/** The founder is no annotator at first, since that role hides the progress of open runs. */
export const FOUNDER_ROLES: Role[] = ['adjudicator', 'lead'];

interface NewProject {
  name: string;
  members: { userId: string; roles: Role[] }[];
  policy?: Partial<Policy>;
  synthetic?: boolean;
  exploratory?: boolean;
}

/** Held until commit by whoever is choosing a name. */
export async function lockProjectNames(db: Db): Promise<void> {
  await db.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('project names'))`;
}

async function freeSlug(db: Db, name: string): Promise<string> {
  const words = name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  const base = words?.join('-').slice(0, 60) ?? 'project';
  for (let n = 1; ; n++) {
    const slug = n === 1 ? base : `${base}-${n}`;
    if (!(await db.project.count({ where: { slug } }))) return slug;
  }
}

export async function insertProject(db: Db, project: NewProject): Promise<Project> {
  const { exploratory = false } = project;
  await lockProjectNames(db);
  const row = await db.project.create({
    data: {
      slug: await freeSlug(db, project.name),
      name: project.name,
      synthetic: project.synthetic,
      exploratory,
      policy: json({ ...DEFAULT_POLICY, autoQueue: !exploratory, ...project.policy }),
      ...(exploratory && { onArrival: { create: { method: 'rules', lastRunId: 0 } } }),
      members: { create: project.members },
      guidelines: {
        create: { version: 1, text: DEFAULT_GUIDELINE, taxonomy: json(DEFAULT_TAXONOMY) },
      },
    },
  });
  return toProject(row);
}

export const createProject = operation(contracts.createProject, async (ctx, input) => {
  await requireMayCreate(ctx);
  const members = [{ userId: requireUser(ctx).id, roles: FOUNDER_ROLES }];
  const project = await insertProject(ctx.db, { ...input, members });
  await ctx.audit({ projectId: project.id });
  return project;
});

export function checkProjectName(given: string): string {
  const parsed = projectNameSchema.safeParse(given);
  if (!parsed.success) throw new Refusal('invalid', 'A project name has 1 to 100 characters.');
  return parsed.data;
}

/** A project that the command line makes. The first account leads it. */
export async function insertForOperators(
  db: Db,
  fields: Omit<NewProject, 'members'>,
): Promise<Project> {
  const operators = await db.user.findMany({ where: { isOperator: true } });
  const members = operators.map((user) => ({ userId: user.id, roles: FOUNDER_ROLES }));
  const project = await insertProject(db, { ...fields, members });
  await writeAudit(db, { action: 'project.create', projectId: project.id });
  return project;
}

/** The project that `--project` means, by slug or by name. With `create`, a missing one is made. */
export function resolveProject(given: string, { create = false } = {}): Promise<Project> {
  const name = checkProjectName(given);
  return transaction(async (db) => {
    await lockProjectNames(db);
    const all = await db.project.findMany({ orderBy: { id: 'asc' } });
    const bySlug = all.filter((project) => project.slug === name);
    const matches = bySlug.length ? bySlug : all.filter((project) => project.name === name);
    const slugs = (matches.length ? matches : all).map((project) => project.slug).join(', ');
    if (matches.length > 1) {
      throw new Refusal('conflict', `Several projects are named "${name}". Use one of: ${slugs}.`);
    }
    if (matches[0]) return toProject(matches[0]);
    if (!create) {
      const known = slugs ? `The projects are: ${slugs}.` : 'Import runs to create one.';
      throw new Refusal('not_found', `There is no project "${name}". ${known}`);
    }
    return insertForOperators(db, { name });
  });
}

export const listProjects = operation(contracts.listProjects, async (ctx) => {
  const members = await ctx.db.member.findMany({
    where: { userId: requireUser(ctx).id },
    include: { project: { include: { _count: { select: { runs: true } } } } },
    orderBy: { projectId: 'desc' },
  });
  return {
    items: members.map(({ project, roles }) => ({
      ...project,
      archived: project.archivedAt !== null,
      roles,
      runs: project._count.runs,
    })),
    mayCreate: await mayCreateProjects(ctx),
  };
});

export const getProject = operation(contracts.getProject, async ({ db, project, roles }) => ({
  ...project,
  archived: project.archivedAt !== null,
  changing: await isChanging(db, project.id),
  roles,
}));

export const updateProject = operation(
  contracts.updateProject,
  async (ctx, { name, archived }) => {
    const { id, archivedAt } = ctx.project;
    const archive = archived ?? archivedAt !== null;
    await ctx.db.project.update({
      where: { id },
      data: { name, archivedAt: archive ? (archivedAt ?? new Date()) : null },
    });
    const before = { name: ctx.project.name, archived: archivedAt !== null };
    await ctx.audit({ detail: oldAndNew(before, { name, archived }) });
    return { ok: true as const };
  },
  { lock: 'alone' },
);

/** This takes long, but by now nobody can reach the project to wait for it. */
const removeProject = defineLargeChange('delete-project', async ({ db, project }) => {
  await db.project.delete({ where: { id: project.id } });
});

export const deleteProject = operation(
  contracts.deleteProject,
  async (ctx, input) => {
    const { id, name, slug } = ctx.project;
    if (input.name !== name)
      throw new Refusal('invalid', `Type the project's name exactly: ${name}`);
    if (await ctx.db.job.count({ where: { projectId: id, status: 'running' } })) {
      throw new Refusal('conflict', 'A job is running in this project. Cancel it or wait for it.');
    }
    const own = { where: { projectId: id } };
    await ctx.db.member.deleteMany(own);
    await ctx.db.accessLink.deleteMany(own);
    await ctx.db.job.deleteMany({ where: { projectId: id, status: 'queued' } });
    const gone = `deleted-${randomUUID()}`;
    const data = { slug: gone, name: gone, archivedAt: new Date() };
    await ctx.db.project.update({ where: { id }, data });
    await removeProject(ctx, {}, [id]);
    // The project's own log goes with it; this entry belongs to the installation.
    await ctx.audit({ projectId: null, detail: { project: slug } });
    return { ok: true as const };
  },
  { lock: 'alone' },
);
