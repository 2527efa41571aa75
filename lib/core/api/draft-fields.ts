import { z } from 'zod';

export const tabSchema = z.string().min(1).max(100);
const draftVersionSchema = z.number().int().min(0);

/** Whose draft a page holds, and which browser tab it is in. A script can leave it out. */
const senderSchema = z.object({ user: z.string().max(100), tab: tabSchema });
export type Sender = z.infer<typeof senderSchema>;

/** What saving a draft sends with it. A stale `baseVersion` is a conflict. */
export const saveFields = {
  baseVersion: draftVersionSchema.optional(),
  sender: senderSchema.optional(),
};

/** What Submit, Rule, Publish and Save send. A stale `draftVersion` is a conflict. */
export const submitFields = {
  draftVersion: draftVersionSchema.optional(),
  sender: senderSchema.optional(),
};
export type SubmitFields = { draftVersion?: number; sender?: Sender };

/** What the server knows of a draft besides its content. */
export const draftStateSchema = z.object({
  /** The person whose draft it is. */
  user: z.string(),
  version: z.number(),
  /** The browser tab that wrote this version, so that a tab can tell its own write from another's. */
  tab: z.string().nullable(),
  /** This version was written by submitting, and nothing has been typed since. */
  submitted: z.boolean(),
});

/** A draft as the server holds it. It is also the `details` of a conflict between drafts. */
export type StoredDraft<T> = z.infer<typeof draftStateSchema> & { draft: T };
