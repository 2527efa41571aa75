import { Command as Palette } from 'cmdk';
import { useState, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { listedCommands } from './commands';
import { Keys } from './key-sheet';

const ITEM =
  'flex cursor-pointer items-center justify-between gap-3 rounded-md px-2.5 py-1.5 data-[selected=true]:bg-accent-soft';

export function CommandPalette({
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
                    key={id}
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
