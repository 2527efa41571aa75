import { db } from '../platform/db';
import { issueLink } from './links';

/** The path of a link that creates the first lead, or null once there is an account. */
export async function createSetupLink(): Promise<string | null> {
  if ((await db().user.count()) > 0) return null;
  return (await issueLink(db(), { kind: 'setup' })).path;
}
