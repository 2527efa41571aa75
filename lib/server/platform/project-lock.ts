import { loadProject, type Project } from './context';
import type { Db } from './db';

/*
 * Each project has a lock that stops its rules changing during a write. Every write shares it, so
 * submits and claims do not wait for each other. A write that changes the rules (the policy, the
 * taxonomy, batches, roles) holds it alone: it waits for the writes under way, and later ones read
 * its result. It is an advisory lock because those are granted in order of arrival, whereas a
 * stream of submits could keep a row's shared lock for ever.
 *
 * Take it first in a transaction, before any row.
 */

const RULES_LOCK = 0x72756c65;

export type LockMode = 'shared' | 'alone';

export async function lockRules(db: Db, slug: string, mode: LockMode): Promise<void> {
  await (mode === 'alone'
    ? db.$executeRaw`
        SELECT pg_advisory_xact_lock(${RULES_LOCK}::int, id) FROM "Project" WHERE slug = ${slug}`
    : db.$executeRaw`
        SELECT pg_advisory_xact_lock_shared(${RULES_LOCK}::int, id)
        FROM "Project" WHERE slug = ${slug}`);
}

/** For a transaction that no operation opened. Returns the project as it stands until the commit. */
export async function holdProject(db: Db, project: Pick<Project, 'id' | 'slug'>): Promise<Project> {
  await lockRules(db, project.slug, 'shared');
  return loadProject(db, project.id);
}
