import { useState, type ReactNode } from 'react';
import { describeMask, type MaskView } from '@/lib/core/release/masks';
import { api } from '../api/client';
import { useAction } from '../api/use-action';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { Notice } from '../ui/notice';

interface Props {
  project: string;
  masks: MaskView[];
  onRemoved(): void;
}

export function CarriedMasks({ project, masks, onRemoved }: Props): ReactNode {
  const action = useAction();
  const [removing, setRemoving] = useState<MaskView>();
  if (masks.length === 0) return null;

  async function remove({ id }: MaskView): Promise<void> {
    await api('DELETE /projects/{project}/masks/{mask}', { project, mask: id });
    setRemoving(undefined);
    onRemoved();
  }

  return (
    <div className="overflow-hidden rounded-md border">
      <h4 className="bg-sunken px-4 py-2 font-medium">Masks carried over from earlier releases</h4>
      <ul className="max-h-64 divide-y overflow-y-auto">
        {masks.map((mask) => (
          <li key={mask.id} className="flex items-center justify-between gap-4 px-4 py-1">
            <span className="wrap-anywhere">{describeMask(mask)}</span>
            <Button
              size="sm"
              variant="ghost"
              aria-label={`Remove mask: ${describeMask(mask)}`}
              onClick={() => setRemoving(mask)}
            >
              Remove
            </Button>
          </li>
        ))}
      </ul>
      {removing && (
        <Dialog
          title="Remove this mask?"
          description={`${describeMask(removing)}. Later releases and exports of replays will show what it hides. Existing releases do not change.`}
          onClose={() => setRemoving(undefined)}
        >
          <Notice tone="danger">{action.error}</Notice>
          <DialogActions>
            <Button onClick={() => setRemoving(undefined)}>Cancel</Button>
            <Button
              variant="danger"
              disabled={action.busy}
              onClick={() => action.run(() => remove(removing))}
            >
              Remove mask
            </Button>
          </DialogActions>
        </Dialog>
      )}
    </div>
  );
}
