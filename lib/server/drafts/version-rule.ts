import type { Sender, StoredDraft } from '@/lib/core/api/draft-fields';
import { Refusal } from '@/lib/core/errors';
import type { ProjectContext } from '../platform/context';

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
