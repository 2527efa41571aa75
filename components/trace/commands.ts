import { useId, useLayoutEffect, useRef } from 'react';
import { create } from 'zustand';

export interface Command {
  /** Needed only where two commands of a group can have the same label. */
  id?: string;
  label: string;
  /** Alternatives, each an `event.key` with an optional `Mod+`. Empty for the palette alone. */
  keys: readonly string[];
  group: string;
  run: () => void;
  /** Runs again and again while its key is held down. Any other runs once. */
  repeats?: boolean;
  /** Left out of the sheet and the palette. */
  hidden?: boolean;
  disabled?: boolean;
}

type Source = { current: readonly Command[] };

const sources = new Map<string, Source>();

export const useCommandDialog = create<{ open: 'sheet' | 'palette' | null }>(() => ({
  open: null,
}));

/** Offers commands to the keyboard, the `?` sheet and the palette while the caller is mounted. */
export function useCommands(commands: readonly Command[]): void {
  const id = useId();
  const source = useRef(commands);
  useLayoutEffect(() => {
    source.current = commands;
  });
  // Before paint, so that no key pressed on a visible form is lost.
  useLayoutEffect(() => {
    sources.set(id, source);
    return () => void sources.delete(id);
  }, [id]);
}

export function useCommandGroup(group: string, commands: Omit<Command, 'group'>[]): void {
  useCommands(commands.map((command) => ({ ...command, group })));
}

export function registeredCommands(): Command[] {
  return [...sources.values()].flatMap((source) => source.current);
}

export function listedCommands(): [group: string, commands: Command[]][] {
  const listed = registeredCommands().filter((command) => !command.hidden);
  const groups = new Set(listed.map((command) => command.group));
  // Help comes last, although it registers first.
  if (groups.delete('Help')) groups.add('Help');
  return [...groups].map((group) => [group, listed.filter((command) => command.group === group)]);
}

/** "Mod+k" as this keyboard has it: "Ctrl K" or "⌘ K". */
export function keyName(key: string): string {
  const mod = /Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘' : 'Ctrl';
  if (/^[A-Z]$/.test(key)) return `Shift ${key}`;
  return key
    .replace(/(?<=\+)[A-Z]$/, 'Shift $&')
    .replace(/(?<=^|\+)[a-z]$/, (letter) => letter.toUpperCase())
    .replace('Mod+', `${mod} `)
    .replace('Escape', 'Esc');
}
