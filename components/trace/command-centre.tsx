'use client';

import { Command as Palette } from 'cmdk';
import { useEffect, useLayoutEffect, useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { pressEarlyKeys } from '@/components/shell/early-keys';
import { Kbd } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { keyName, listedCommands, useCommandDialog, useCommandGroup } from './commands';
import { handleKey } from './keyboard';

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

function KeySheet({ onClose }: { onClose: () => void }): ReactNode {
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
                <li
                  key={id ?? label}
                  className="flex items-center justify-between gap-3 py-1 text-[13px]"
                >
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

const ITEM =
  'flex cursor-pointer items-center justify-between gap-3 rounded-md px-2.5 py-1.5 data-[selected=true]:bg-accent-soft';

function CommandPalette({
  goToStep,
  onClose,
}: {
  goToStep?: { last: number; run: (step: number) => void };
  onClose: () => void;
}): ReactNode {
  const [query, setQuery] = useState('');
  const typed = Number(/^#?(\d+)$/.exec(query.trim())?.[1]);
  const step = goToStep && typed >= 1 ? Math.min(typed, goToStep.last) : undefined;
  const choose = (run: () => void): void => {
    // Closed first, so that a command can move the focus.
    flushSync(onClose);
    run();
  };
  return (
    <Palette.Dialog
      open
      loop
      label="Command palette"
      shouldFilter={step === undefined}
      onOpenChange={onClose}
      overlayClassName="fixed inset-0 z-40 bg-black/40"
      contentClassName="fixed top-[14vh] left-1/2 z-50 w-[calc(100vw-2rem)] max-w-lg -translate-x-1/2 overflow-hidden rounded-lg border bg-surface shadow-xl"
    >
      <Palette.Input
        value={query}
        onValueChange={setQuery}
        placeholder={goToStep ? 'Type a command or a step number' : 'Type a command'}
        className="h-11 w-full border-b px-4 outline-none placeholder:text-faint"
      />
      <Palette.List className="max-h-[50vh] overflow-y-auto p-1.5">
        <Palette.Empty className="px-2.5 py-4 text-muted">No command matches.</Palette.Empty>
        {step !== undefined ? (
          <Palette.Item
            value="step"
            className={ITEM}
            onSelect={() => choose(() => goToStep?.run(step))}
          >
            Go to step {step}
          </Palette.Item>
        ) : (
          listedCommands().map(([group, commands]) => (
            <Palette.Group
              key={group}
              heading={<div className="px-2.5 pt-2 pb-1 text-xs text-muted">{group}</div>}
            >
              {commands
                .filter((command) => !command.disabled)
                .map(({ id, label, keys, run }) => (
                  <Palette.Item
                    key={id ?? label}
                    value={label}
                    className={ITEM}
                    onSelect={() => choose(run)}
                  >
                    {label}
                    <Keys keys={keys} />
                  </Palette.Item>
                ))}
            </Palette.Group>
          ))
        )}
      </Palette.List>
    </Palette.Dialog>
  );
}

const close = (): void => useCommandDialog.setState({ open: null });

/** Listens for keys and shows the sheet and the palette. A page has one. */
export function CommandCentre({
  goToStep,
}: {
  /** Lets a number typed into the palette name a step. */
  goToStep?: { last: number; run: (step: number) => void };
}): ReactNode {
  const open = useCommandDialog((state) => state.open);
  const show = (dialog: typeof open) => () => useCommandDialog.setState({ open: dialog });
  useCommandGroup('Help', [
    { label: 'Command palette', keys: ['Mod+k'], run: show('palette') },
    { label: 'Keyboard shortcuts', keys: ['?'], run: show('sheet') },
  ]);
  useLayoutEffect(() => {
    window.addEventListener('keydown', handleKey);
    return () => {
      window.removeEventListener('keydown', handleKey);
      close();
    };
  }, []);
  // After the page's other effects, one of which goes to the step that the run opens at.
  useEffect(() => queueMicrotask(pressEarlyKeys), []);

  if (open === 'sheet') return <KeySheet onClose={close} />;
  return open === 'palette' && <CommandPalette goToStep={goToStep} onClose={close} />;
}
