import { withDatabase } from '@/lib/server/platform/database/open-database';
import { resolveProject } from '@/lib/server/projects/projects';

/** Opens the database, and gives `work` the slug of the project that `--project` names. */
export function withProject<T>(name: string, work: (slug: string) => Promise<T>): Promise<T> {
  return withDatabase(async () => work((await resolveProject(name)).slug));
}
