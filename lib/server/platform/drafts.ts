import type { Sender, StoredDraft, SubmitFields } from '@/lib/core/api/draft-fields';
import { Refusal } from '@/lib/core/errors';
import { sameData } from '@/lib/core/json';
import { requireUser, type ProjectContext } from './context';
import { json, Prisma } from './db';

/** A tab left open keeps sending its draft, with the cookie of whoever has signed in since. */
export function checkSender(ctx: ProjectContext, sender: Sender | undefined): void {
  if (sender && sender.user !== ctx.userId) {
    throw new Refusal(
      'unauthenticated',
      'Someone else has signed in since this page was opened. Sign in again to go on.',
    );
  }
}

/** The refusal carries the stored draft, so that the person can choose between the two. */
export function draftConflict(stored: StoredDraft<unknown>): Refusal {
  return new Refusal('conflict', 'This draft was changed somewhere else.', { ...stored });
}

/** A caller that names no version writes over whichever there is. */
export function checkVersion(stored: StoredDraft<unknown>, version: number | undefined): void {
  if (version !== undefined && version !== stored.version) throw draftConflict(stored);
}

/** Something that the caller can have one draft of. */
export interface DraftPlace<T> {
  subject: string;
  runId?: number;
  /** What the editor holds before anything is typed. */
  start: T;
}

interface Key {
  projectId: number;
  userId: string;
  subject: string;
}

function keyOf(ctx: ProjectContext, { subject }: DraftPlace<unknown>): Key {
  return { projectId: ctx.project.id, userId: requireUser(ctx).id, subject };
}

export async function readDraft<T>(
  ctx: ProjectContext,
  place: DraftPlace<T>,
): Promise<StoredDraft<T>> {
  const key = keyOf(ctx, place);
  const row = await ctx.db.savedDraft.findFirst({ where: key });
  const { content, version = 0, tab = null, submitted = false } = row ?? {};
  return { draft: (content as T | null) ?? place.start, user: key.userId, version, tab, submitted };
}

/** Holds the draft's row until the transaction ends. Two first saves need a row to wait on too. */
async function lockDraft<T>(ctx: ProjectContext, place: DraftPlace<T>): Promise<StoredDraft<T>> {
  const { projectId, userId, subject } = keyOf(ctx, place);
  await ctx.db.$executeRaw`
    INSERT INTO "SavedDraft" ("projectId", "userId", subject, "runId", "updatedAt")
    VALUES (${projectId}, ${userId}, ${subject}, ${place.runId ?? null}, now())
    ON CONFLICT ("projectId", "userId", subject) DO UPDATE SET "updatedAt" = now()`;
  return readDraft(ctx, place);
}

async function write(
  ctx: ProjectContext,
  place: DraftPlace<unknown>,
  next: { content: object | null; sender?: Sender; submitted: boolean },
): Promise<void> {
  await ctx.db.savedDraft.updateMany({
    where: keyOf(ctx, place),
    data: {
      content: next.content ? json(next.content) : Prisma.DbNull,
      version: { increment: 1 },
      tab: next.sender?.tab ?? null,
      submitted: next.submitted,
    },
  });
}

export async function writeDraft<T extends object>(
  ctx: ProjectContext,
  place: DraftPlace<T>,
  { draft, baseVersion, sender }: { draft: T; baseVersion?: number; sender?: Sender },
): Promise<{ version: number }> {
  checkSender(ctx, sender);
  const stored = await lockDraft(ctx, place);
  checkVersion(stored, baseVersion);
  if (sameData(draft, stored.draft)) return { version: stored.version };
  // A draft put back as it started is dropped, so that it does not fall behind what is published.
  const content = sameData(draft, place.start) ? null : draft;
  await write(ctx, place, { content, sender, submitted: false });
  return { version: stored.version + 1 };
}

/**
 * Marks the draft as submitted, unless it has changed since `draftVersion`, and leaves `content` in
 * its place. A caller that names no version did not work from the draft, which is left alone.
 */
export async function submitDraft<T extends object>(
  ctx: ProjectContext,
  place: DraftPlace<T>,
  { draftVersion, sender }: SubmitFields,
  content: T | null = null,
): Promise<void> {
  checkSender(ctx, sender);
  if (draftVersion === undefined) return;
  checkVersion(await lockDraft(ctx, place), draftVersion);
  await write(ctx, place, { content, sender, submitted: true });
}
