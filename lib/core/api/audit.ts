import { z } from 'zod';
import { contract, inProject, pageFields, pageOf } from './contract';

const auditLogSchema = pageOf(
  z.object({
    id: z.number(),
    createdAt: z.string(),
    /** Null for the command line and for the server's own work. */
    person: z.string().nullable(),
    action: z.string(),
    /** The action in plain words. */
    words: z.string(),
    detail: z.string(),
    run: z.object({ id: z.string(), sourceId: z.string(), runName: z.string() }).nullable(),
  }),
).extend({
  /** Everyone who appears in the project's log or is a member. */
  people: z.array(z.object({ id: z.string(), name: z.string() })),
  /** The caller is blind to the run, or to some run, so others' entries on it are left out. */
  blind: z.boolean(),
  /** The run asked for, and who has chosen to see its labels, alone or in a file. */
  run: z
    .object({
      sourceId: z.string(),
      runName: z.string(),
      openedBy: z.array(z.object({ name: z.string(), createdAt: z.string() })),
    })
    .nullable(),
});
export type AuditLog = z.infer<typeof auditLogSchema>;

const auditQuerySchema = z.object({
  run: z.string().max(200).optional(),
  /** A user's id, or `system`. */
  person: z.string().max(200).optional(),
  action: z.string().max(200).optional(),
  /** Also list draft saves, lease renewals, uploads, and each run of a bulk action. */
  routine: z.boolean().default(false),
});
export type AuditQuery = z.infer<typeof auditQuerySchema>;

export const listAudit = contract({
  id: 'audit.list',
  route: 'GET /projects/{project}/audit',
  summary: 'Who saw and changed what, newest first',
  permission: 'manage',
  input: inProject.extend({ ...auditQuerySchema.shape, ...pageFields }),
  output: auditLogSchema,
});
