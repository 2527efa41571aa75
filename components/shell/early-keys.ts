/*
 * A run can be read before the page's scripts have started. Keys pressed in that moment are kept by
 * a few lines in the HTML, and pressed again once the reader has its commands.
 */

declare global {
  interface Window {
    /** Null once the reader listens for itself. */
    earlyKeys?: KeyboardEvent[] | null;
  }
}

/** This is sent as text, so it can use nothing outside itself. */
function keepEarlyKeys(): void {
  const keep = (event: KeyboardEvent): void => {
    const { key, target } = event;
    if (window.earlyKeys === null || !document.querySelector('[data-run]')) return;
    // Typing in a field, scrolling and the browser's own shortcuts need no script.
    if (target instanceof Element && target.matches('input, textarea, select')) return;
    if ((event.ctrlKey || event.metaKey) && !event.altKey) return;
    if (event.altKey && !/^[^a-z0-9]$/i.test(key)) return;
    const named = ['Home', 'End', 'Enter', 'Escape', 'Backspace'].includes(key);
    if (event.repeat || !(named || [...key].length === 1)) return;
    // With nothing kept before them, these two press a link or scroll.
    if (['Enter', ' '].includes(key) && !window.earlyKeys?.length) return;
    event.preventDefault();
    (window.earlyKeys ??= []).push(event);
  };
  window.addEventListener('keydown', keep, { capture: true });
}

export const EARLY_KEYS_SCRIPT = `(${keepEarlyKeys})()`;

/** Presses the kept keys in order. Those after a key that opens a field are typed into it. */
export function pressEarlyKeys(): void {
  const kept = window.earlyKeys ?? [];
  window.earlyKeys = null;
  for (const event of kept) {
    const target = document.activeElement ?? document.body;
    const unhandled = target.dispatchEvent(new KeyboardEvent('keydown', event));
    if (unhandled && target.matches('input, textarea')) type(event.key, target);
  }
}

/** The browser types nothing for a key that a script presses. */
function type(key: string, field: Element): void {
  if (key === 'Backspace') document.execCommand('delete');
  else if (key === 'Enter' && field.matches('textarea')) document.execCommand('insertLineBreak');
  else if ([...key].length === 1) document.execCommand('insertText', false, key);
}
