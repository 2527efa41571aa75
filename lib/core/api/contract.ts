import { z } from 'zod';
import { ROLES, type Permission } from '../protocol/permissions';
import { RUN_STATES } from '../protocol/run-state';

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

/** What an operation promises. Pages, the REST API and the command line all go by it. */
export interface Contract {
  /** `noun.verb`: the operation's name in the audit log and in OpenAPI. */
  id: string;
  /** Under /api/v1. A `{name}` is a field of the input. */
  route: `${Method} /${string}`;
  summary: string;
  /** A project permission needs the project's slug as `project` in the input. */
  permission: Permission | 'signedIn' | 'public';
  input: z.ZodObject;
  output: z.ZodType;
  /** The request's body is a file, handed over as a stream; the input comes from the URL. */
  upload?: boolean;
  /** A write that an archived project still accepts. */
  whenArchived?: boolean;
}

export function contract<const C extends Contract>(definition: C): C {
  return definition;
}

export const inProject = z.object({ project: z.string().max(200) });
export const onRun = inProject.extend({ run: z.string().max(200) });
export const memberRoleSchema = z.enum(ROLES);
export const runStateSchema = z.enum(RUN_STATES);
export const done = z.object({ ok: z.literal(true) });

/** The caller's consent to lose their blindness, after a `would_unblind` refusal. */
export const unblindField = { unblind: z.boolean().default(false) };

export const pageFields = {
  cursor: z.string().max(500).optional(),
  limit: z.number().int().min(1).max(500).default(50),
};

/** `nextCursor` is null on the last page. */
export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; nextCursor: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), nextCursor: z.string().nullable() });
}

/** The output of an operation that answers with a file. */
export const downloadSchema = z.object({
  fileName: z.string(),
  mediaType: z.string(),
  size: z.number().optional(),
  /** Shown in the page, not saved. For images whose content has been checked. */
  inline: z.boolean().optional(),
  body: z.custom<AsyncIterable<Uint8Array | string>>(),
});
export type Download = z.infer<typeof downloadSchema>;
