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
export function keepForField({ key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  if (!waiting) return false;
  // Submitting would leave out what has been typed. The browser keeps its own shortcuts.
  if ((ctrlKey || metaKey) && !altKey) return key === 'Enter';
  if (key === 'Escape') cancel();
  else if (key === 'Backspace') waiting.typed.pop();
  else if (key === 'Enter') waiting.typed.push('\n');
  else if ([...key].length === 1) waiting.typed.push(key);
  return !/^F\d/.test(key);
}
