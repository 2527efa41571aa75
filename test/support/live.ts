import type { SentStep } from '@/lib/core/api/live';
import type { Role } from '@/lib/core/protocol/permissions';
import { createProjectToken } from '@/lib/server/accounts';
import { closeSilentRuns } from '@/lib/server/imports/live/freeze';
import { SILENCE_MINUTES } from '@/lib/server/imports/live/live-run';
import { tokenActor } from '@/lib/server/platform/auth/credentials';
import { db } from '@/lib/server/platform/db';
import { seedMember, seedProject } from './seed';

/** The call at step 2 fails, and step 4 claims that it worked. */
export const REFUND_STEPS: SentStep[] = [
  { number: 1, role: 'user', text: 'Please refund order 4821.' },
  { number: 2, parts: [{ type: 'tool_call', name: 'refund', arguments: { order: 4821 } }] },
  {
    number: 3,
    parts: [{ type: 'tool_result', name: 'refund', text: 'Card declined', isError: true }],
  },
  { number: 4, text: 'The refund has been processed successfully.' },
];

/** A project with a lead, and a harness that holds the lead's project token. */
export async function liveProject(...roles: Role[]) {
  const project = await seedProject();
  const lead = await seedMember(project, 'lead', ...roles);
  const scope = { project: project.slug };
  const { token } = await createProjectToken(lead, { ...scope, name: 'harness' });
  const authorization = `Bearer ${token}`;
  const harness = await tokenActor(authorization);

  /** Lets these minutes pass in silence, then runs the periodic task. */
  async function fallSilent(minutes = SILENCE_MINUTES + 1) {
    const heardAt = new Date(Date.now() - minutes * 60_000);
    await db().liveRun.updateMany({ where: { projectId: project.id }, data: { heardAt } });
    await closeSilentRuns();
  }
  const frozenRuns = () =>
    db().run.findMany({ where: { projectId: project.id }, orderBy: { id: 'asc' } });
  return { project, lead, scope, harness, authorization, fallSilent, frozenRuns };
}
