import { useState, type ReactNode } from 'react';
import { isRefusal } from '@/lib/core/errors';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';

export interface Unblinder {
  /** Tries the call blind. If that is refused, asks, and repeats it. Null if the user declines. */
  ask<T>(call: (unblind: boolean) => Promise<T>): Promise<T | null>;
  /** Render this once. */
  dialog: ReactNode;
}

export function useUnblind(): Unblinder {
  const [question, setQuestion] = useState<{ text: string; answer(yes: boolean): void }>();

  async function ask<T>(call: (unblind: boolean) => Promise<T>): Promise<T | null> {
    try {
      return await call(false);
    } catch (error) {
      if (!isRefusal(error) || error.code !== 'would_unblind') throw error;
      const yes = await new Promise<boolean>((answer) =>
        setQuestion({ text: error.message, answer }),
      );
      setQuestion(undefined);
      return yes ? call(true) : null;
    }
  }

  const dialog = question && (
    <Dialog
      title="This ends your blindness"
      description={question.text}
      onClose={() => question.answer(false)}
    >
      <DialogActions>
        <Button onClick={() => question.answer(false)}>Stay blind</Button>
        <Button variant="danger" onClick={() => question.answer(true)}>
          Open anyway
        </Button>
      </DialogActions>
    </Dialog>
  );
  return { ask, dialog };
}
