import { flushSync } from 'react-dom';
import { registeredCommands } from './commands';

const FIELD =
  'textarea, select, [contenteditable=true], input:not([type=checkbox], [type=radio], [type=button])';
const OVERLAY = '[role=dialog], [role=alertdialog], [role=menu]';
const PRESSABLE = 'button, a[href], summary';
const UNDO_KEYS = ['Mod+z', 'Mod+Z', 'Mod+y'];

const SCROLL_KEYS = ['ArrowUp', 'ArrowDown', 'PageUp', 'PageDown', ' '];
const STEPS = '[data-run] [role=region][aria-label=Steps]';

function liesInScroller(element: Element | null): boolean {
  if (!element) return false;
  const overflows = element.scrollHeight > element.clientHeight;
  if (overflows && /auto|scroll/.test(getComputedStyle(element).overflowY)) return true;
  return liesInScroller(element.parentElement);
}

/**
 * A field or a dialog that closes leaves the focus nowhere, and a toolbar's button keeps it. A key
 * that would scroll nothing from there goes to the steps, which the browser then scrolls.
 */
function passToSteps(target: HTMLElement): void {
  const isIdle = target === document.body || (target.matches(PRESSABLE) && !liesInScroller(target));
  if (!isIdle) return;
  // The page may also hold the next run, out of sight, and that one takes no focus.
  for (const pane of document.querySelectorAll<HTMLElement>(STEPS)) {
    pane.focus({ preventScroll: true });
    if (document.activeElement === pane) return;
  }
}

/** The key that last ran a command which does not repeat, until another key goes down. */
let heldKey: string | undefined;

export function handleKey(event: KeyboardEvent): void {
  // Held a little too long, a key that opens a field would fill it with its own letter.
  if (event.repeat && event.code === heldKey) return event.preventDefault();
  heldKey = undefined;
  if (event.defaultPrevented || event.isComposing || document.querySelector(OVERLAY)) return;
  if (keepForField(event)) return event.preventDefault();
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
  // A text field outside the answer, such as Find, has the browser's own undo.
  if (UNDO_KEYS.includes(key) && target.matches(FIELD) && !target.closest('[data-answer]')) return;
  const command = registeredCommands().findLast(
    ({ keys, disabled }) => !disabled && keys.includes(key),
  );
  if (!command) return SCROLL_KEYS.includes(key) ? passToSteps(target) : undefined;
  event.preventDefault();
  if (!command.repeats) heldKey = event.code;
  // Drawn at once, so that a field which the command opens has the focus before the next key.
  if (!event.repeat || command.repeats) flushSync(command.run);
}

/*
 * A key can open a text field that takes a while to appear. What is typed meanwhile is meant for that
 * field, so it is kept for it and never runs as shortcuts.
 */

let waiting: { typed: string[]; onCancel(): void } | null = null;

/** Keeps keys until `takeTypedAhead`. Esc or a click gives up, and calls `onCancel`. */
export function awaitField(onCancel: () => void): void {
  waiting = { typed: [], onCancel };
  window.addEventListener('pointerdown', cancel);
}

/** What was typed while the field was awaited. Keys then work as usual. */
export function takeTypedAhead(): string {
  const text = waiting?.typed.join('') ?? '';
  waiting = null;
  window.removeEventListener('pointerdown', cancel);
  return text;
}

function cancel(): void {
  waiting?.onCancel();
  takeTypedAhead();
}

/** Whether the key belongs to a field that is awaited. */
function keepForField({ key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  if (!waiting) return false;
  // Submitting would leave out what has been typed. The browser keeps its own shortcuts.
  if ((ctrlKey || metaKey) && !altKey) return key === 'Enter';
  if (key === 'Escape') cancel();
  else if (key === 'Backspace') waiting.typed.pop();
  else if (key === 'Enter') waiting.typed.push('\n');
  else if ([...key].length === 1) waiting.typed.push(key);
  return !/^F\d/.test(key);
}
