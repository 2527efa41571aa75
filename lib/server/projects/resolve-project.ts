import { projectNameSchema } from '@/lib/core/api/projects';
import { Refusal } from '@/lib/core/errors';
import { writeAudit } from '../platform/audit';
import { toProject, type Project } from '../platform/context';
import { transaction } from '../platform/db';
import { FOUNDER_ROLES, insertProject, lockProjectNames } from './insert-project';

/** The project that `--project` means, by slug or by name. With `create`, a missing one is made. */
export function resolveProject(given: string, { create = false } = {}): Promise<Project> {
  const parsed = projectNameSchema.safeParse(given);
  if (!parsed.success) throw new Refusal('invalid', 'A project name has 1 to 100 characters.');
  const name = parsed.data;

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
    const operators = await db.user.findMany({ where: { isOperator: true } });
    const members = operators.map((user) => ({ userId: user.id, roles: FOUNDER_ROLES }));
    const project = await insertProject(db, { name, members });
    await writeAudit(db, { action: 'project.create', projectId: project.id });
    return project;
  });
}
