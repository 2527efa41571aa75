'use client';

import { useLayoutEffect, type ReactNode } from 'react';
import { CommandPalette } from './command-palette';
import { useCommandDialog, useCommands } from './commands';
import { handleKey } from './handle-key';
import { KeySheet } from './key-sheet';

const close = (): void => useCommandDialog.setState({ open: null });

/** Listens for keys and shows the sheet and the palette. A page has one. */
export function CommandCentre({
  goToStep,
}: {
  /** Lets a number typed into the palette name a step. */
  goToStep?: { last: number; run: (step: number) => void };
}): ReactNode {
  const open = useCommandDialog((state) => state.open);
  useCommands([
    {
      id: 'palette',
      label: 'Command palette',
      keys: ['Mod+k'],
      group: 'Help',
      run: () => useCommandDialog.setState({ open: 'palette' }),
    },
    {
      id: 'keys',
      label: 'Keyboard shortcuts',
      keys: ['?'],
      group: 'Help',
      run: () => useCommandDialog.setState({ open: 'sheet' }),
    },
  ]);
  useLayoutEffect(() => {
    window.addEventListener('keydown', handleKey);
    return () => {
      window.removeEventListener('keydown', handleKey);
      close();
    };
  }, []);

  if (open === 'sheet') return <KeySheet onClose={close} />;
  return open === 'palette' && <CommandPalette goToStep={goToStep} onClose={close} />;
}
