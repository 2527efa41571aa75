import { registeredCommands } from './commands';

const FIELD =
  'textarea, select, [contenteditable=true], input:not([type=checkbox], [type=radio], [type=button])';
const OVERLAY = '[role=dialog], [role=alertdialog], [role=menu]';
const PRESSABLE = 'button, a[href], summary';

export function handleKey(event: KeyboardEvent): void {
  if (event.defaultPrevented || event.isComposing || document.querySelector(OVERLAY)) return;
  // Many layouts type [ and ] with AltGr, which some systems report as Ctrl and Alt.
  const isSymbol = /^[^a-z0-9]$/i.test(event.key);
  if (event.altKey && !isSymbol) return;
  const mod = (event.ctrlKey || event.metaKey) && !event.altKey;
  const target = event.target instanceof HTMLElement ? event.target : document.body;
  // A filter keeps the focus after a choice, and the next letter is meant for the reader.
  const passesOn = 'passesLetters' in target.dataset && /^\S$/.test(event.key);
  if (!mod && !passesOn && target.matches(FIELD)) {
    if (event.key === 'Escape') target.blur();
    return;
  }
  if (!mod && ['Enter', ' '].includes(event.key) && target.matches(PRESSABLE)) return;

  // Shift decides a letter's case, so that Caps Lock changes no key's meaning.
  const cased = event.shiftKey ? event.key.toUpperCase() : event.key.toLowerCase();
  const key = (mod ? 'Mod+' : '') + (event.key.length === 1 ? cased : event.key);
  const command = registeredCommands().findLast(
    ({ keys, disabled }) => !disabled && keys.includes(key),
  );
  if (!command) return;
  event.preventDefault();
  if (!event.repeat || command.repeats) command.run();
}
