import type { Contract } from '@/lib/core/api/contract';
import { Refusal } from '@/lib/core/errors';
import { exploringRoles, needsDualReview } from '@/lib/core/protocol/exploratory';
import { can, PERMISSIONS, PROJECT_TOKENS, type Permission } from '@/lib/core/protocol/permissions';
import { toProject, type Actor, type ProjectContext } from './context';
import type { Db } from './db';
import { readMembership } from './project-lock';

type Membership = Pick<ProjectContext, 'project' | 'roles'>;

/** The checks that need only the caller, and so can run before a request's body is read. */
export function checkCaller(actor: Actor, { permission }: Contract): void {
  if (permission === 'public') return;
  if (actor.kind === 'anonymous') throw new Refusal('unauthenticated', 'Sign in to continue.');
  if (actor.kind !== 'user' || actor.token?.projectId == null) return;
  const allowed = PROJECT_TOKENS[actor.token.purpose ?? 'live'];
  if (permission !== allowed.permission) {
    throw new Refusal('forbidden', `This project token can only ${allowed.does}.`);
  }
}

/**
 * Roles are read on every call, so a removal takes effect at once. With `shareLock`, they and the
 * policy hold until the commit.
 */
export async function authorize(
  db: Db,
  actor: Actor,
  slug: string,
  permission: Permission,
  { shareLock = false } = {},
): Promise<Membership> {
  // To an outsider, a project that exists looks like one that does not.
  const missing = (): Refusal =>
    new Refusal('not_found', `There is no project "${slug}" that you can open.`);
  const user = actor.kind === 'user' ? actor : undefined;
  const row = await readMembership(db, slug, user?.id ?? null, shareLock);
  if (!row) throw missing();
  const { roles, ...columns } = row;
  const project = toProject(columns);
  if (actor.kind === 'operator') return { project, roles: ['lead', 'adjudicator'] };

  if (!roles?.length || (user?.token?.projectId ?? row.id) !== row.id) throw missing();
  if (project.exploratory && permission === 'review') throw needsDualReview();
  const held = project.exploratory ? exploringRoles(roles) : roles;
  if (!can(held, permission, project.policy)) {
    throw new Refusal('forbidden', `This needs the ${PERMISSIONS[permission].join(' or ')} role.`);
  }
  return { project, roles: held };
}

const LABEL_FIELDS = ['answer', 'draft'];

function statedOrigin(value: unknown): string | undefined {
  const origin = value && typeof value === 'object' && 'origin' in value && value.origin;
  return typeof origin === 'string' ? origin.trim().toLowerCase() : undefined;
}

/**
 * An answer or a draft is stored as the work of the person who sent it. Parsing drops unknown
 * fields, so a request that says it comes from a model has to be caught in the raw input.
 */
export function requirePerson(contract: Contract, raw: unknown): void {
  const fields = LABEL_FIELDS.filter((name) => name in contract.input.shape);
  if (!fields.length || 'origin' in contract.input.shape) return;
  const stated = [raw, ...fields.map((name) => (raw as Record<string, unknown>)[name])];
  if (!stated.some((value) => statedOrigin(value) === 'model')) return;
  throw new Refusal(
    'invalid',
    'This label has the origin "model". Reviews and rulings are made by people, so nothing was stored. ' +
      "Import a model's labels as diagnoses, or give them to an evaluation as predictions.",
  );
}
