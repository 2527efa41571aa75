export const ROLES = ['annotator', 'adjudicator', 'lead'] as const;
export type Role = (typeof ROLES)[number];

/** The one table of who may do what in a project. */
export const PERMISSIONS = {
  /** Read the project, its guideline and its runs' steps. */
  read: ['annotator', 'adjudicator', 'lead'],
  review: ['annotator'],
  /** Read other people's labels and figures made from them, as far as blindness allows. */
  readLabels: ['adjudicator', 'lead'],
  adjudicate: ['adjudicator'],
  /** Exclude, reopen or pin a run. */
  curate: ['adjudicator', 'lead'],
  manage: ['lead'],
  /** Send live runs. The only thing that a project token can do. */
  ingest: ['lead'],
} as const satisfies Record<string, readonly Role[]>;
export type Permission = keyof typeof PERMISSIONS;

/** Under a consensus policy annotators may adjudicate too, on the runs that they reviewed. */
export function can(
  roles: readonly Role[],
  permission: Permission,
  policy?: { consensus: boolean },
): boolean {
  if (permission === 'adjudicate' && policy?.consensus && roles.includes('annotator')) return true;
  return PERMISSIONS[permission].some((role) => roles.includes(role));
}
