import type { ReactNode } from 'react';
import { Dialog } from '../ui/dialog';
import { Kbd } from '../ui/kbd';
import { keyName, listedCommands } from './commands';

export function Keys({ keys }: { keys: readonly string[] }): ReactNode {
  return (
    <span className="flex shrink-0 gap-1 text-muted">
      <span className="sr-only">{keys.map(keyName).join(' or ')}</span>
      {keys.map((key) => (
        <Kbd key={key}>{keyName(key)}</Kbd>
      ))}
    </span>
  );
}

export function KeySheet({ onClose }: { onClose: () => void }): ReactNode {
  const groups = listedCommands()
    .map(([group, commands]) => ({ group, bound: commands.filter(({ keys }) => keys.length > 0) }))
    .filter(({ bound }) => bound.length > 0);
  return (
    <Dialog
      wide
      title="Keyboard shortcuts"
      description="Esc leaves a text field, so that single keys work again."
      onClose={onClose}
    >
      <div className="gap-8 sm:columns-2 lg:columns-3">
        {groups.map(({ group, bound }) => (
          <section key={group} className="mb-4 break-inside-avoid">
            <h3 className="mb-1 text-xs font-semibold text-muted">{group}</h3>
            <ul>
              {bound.map(({ id, label, keys }) => (
                <li key={id} className="flex items-center justify-between gap-3 py-1 text-[13px]">
                  {label}
                  <Keys keys={keys} />
                </li>
              ))}
            </ul>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
