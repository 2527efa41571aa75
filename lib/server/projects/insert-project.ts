import { DEFAULT_GUIDELINE } from '@/lib/core/guidelines/default-guideline';
import { DEFAULT_TAXONOMY } from '@/lib/core/labels/taxonomy-presets';
import type { Role } from '@/lib/core/protocol/permissions';
import { DEFAULT_POLICY, type Policy } from '@/lib/core/protocol/policy';
import { toProject, type Project } from '../platform/context';
import { json, type Db } from '../platform/db';

/** Not annotator: that role hides open runs' progress, so a lead takes it on by choice. */
export const FOUNDER_ROLES: Role[] = ['adjudicator', 'lead'];

interface NewProject {
  name: string;
  members: { userId: string; roles: Role[] }[];
  policy?: Partial<Policy>;
  synthetic?: boolean;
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
  await lockProjectNames(db);
  const row = await db.project.create({
    data: {
      slug: await freeSlug(db, project.name),
      name: project.name,
      synthetic: project.synthetic,
      policy: json({ ...DEFAULT_POLICY, ...project.policy }),
      members: { create: project.members },
      guidelines: {
        create: { version: 1, text: DEFAULT_GUIDELINE, taxonomy: json(DEFAULT_TAXONOMY) },
      },
    },
  });
  return toProject(row);
}
