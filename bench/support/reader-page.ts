import type { BrowserContext, Page } from '@playwright/test';

/**
 * Runs in each page before anything else. `readable(run)` resolves to the time just after the
 * first frame that shows text of a step, of a run other than `run`. `onSecondStep` resolves to the
 * time just after the first frame in which step 2 is the current one.
 */
const PROBE = `
  const paintedWith = (isShown) => new Promise((resolve) => {
    const look = () => {
      if (!isShown()) return requestAnimationFrame(look);
      const afterPaint = new MessageChannel();
      afterPaint.port1.onmessage = () => resolve(performance.now());
      afterPaint.port2.postMessage(0);
    };
    requestAnimationFrame(look);
  });
  window.readable = (otherThan) => paintedWith(() => {
    const text = document.querySelector('[data-run] [data-step] [data-part]');
    const shown = text && text.textContent && text.getBoundingClientRect().height > 0;
    return shown && text.closest('[data-run]').dataset.run !== otherThan;
  });
  window.firstReadable = readable();
  firstReadable.then(() => console.debug('readable'));
  window.onSecondStep = paintedWith(() => document.querySelector('[data-step="2"][aria-current]'));
  window.longestTask = 0;
  new PerformanceObserver((list) => {
    for (const task of list.getEntries()) longestTask = Math.max(longestTask, task.duration);
  }).observe({ type: 'longtask', buffered: true });
`;

export async function probedPage(context: BrowserContext): Promise<Page> {
  const page = await context.newPage();
  await page.addInitScript(PROBE);
  return page;
}

/** The loop count is the last thing that a run asks for. A static page asks for nothing. */
function settled(page: Page): Promise<void> {
  const counted = `/\\d/.test(document.querySelector('button[aria-label=Loops]').textContent)`;
  return until(page, `(!document.scripts.length || ${counted})`);
}

/** Milliseconds from navigation to the first readable step. It returns once the page is quiet. */
export async function timeOpen(page: Page, url: string): Promise<number> {
  await page.goto('about:blank');
  await page.goto(url, { waitUntil: 'commit' });
  const time = await page.evaluate<number>('firstReadable');
  await page.waitForLoadState();
  await settled(page);
  return time;
}

/** Milliseconds from navigation. */
export interface Opening {
  /** The browser's own first contentful paint, which may come before any step. */
  paint: number;
  /** The first readable step. The probe waits for any script that is already queued. */
  open: number;
  /** The frame that shows a key's effect. */
  ready: number;
}

/** Opens a run and presses J once, as soon as a step can be read. It fails if the key is lost. */
export async function timeReady(page: Page, url: string): Promise<Opening> {
  await page.goto('about:blank');
  // The page reports by itself, because asking it would wait in line behind its scripts.
  const readable = page.waitForEvent('console', (message) => message.text() === 'readable');
  await Promise.all([
    page.goto(url, { waitUntil: 'commit' }),
    readable.then(() => page.keyboard.press('j')),
  ]);
  await until(page, `document.querySelector('[data-step="2"][aria-current]')`);
  const open = await page.evaluate<number>('firstReadable');
  const ready = await page.evaluate<number>('onSecondStep');
  await page.waitForLoadState();
  await settled(page);
  const paint = await page.evaluate<number>(
    `performance.getEntriesByName('first-contentful-paint')[0].startTime`,
  );
  return { paint, open, ready };
}

/** The whole size of every response that was asked for before the first step was readable. */
export function kilobytesBeforeReadable(page: Page): Promise<number> {
  return page.evaluate<number>(`firstReadable.then((time) =>
    [...performance.getEntriesByType('navigation'), ...performance.getEntriesByType('resource')]
      .filter((entry) => entry.startTime <= time)
      .reduce((bytes, entry) => bytes + entry.transferSize, 0) / 1000)`);
}

export function countElements(page: Page): Promise<number> {
  return page.evaluate<number>(`document.querySelectorAll('*').length`);
}

/** Fills in the shortest review, then times from the submit key to the next run being readable. */
export async function timeNext(page: Page, beforeSubmit?: () => Promise<void>): Promise<number> {
  for (const key of ['d', '1', '+', 'w']) await page.keyboard.press(key);
  await page.keyboard.insertText('Checked the total first.');
  // A person takes longer than this, so the draft has been saved by the time they submit.
  await page.waitForTimeout(1500);
  await beforeSubmit?.();
  await page.evaluate(`void (window.nextReadable = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error('No next run appeared: ' + document.querySelector('[role=alert]')?.textContent)), 30000);
    const run = document.querySelector('[data-run]').dataset.run;
    addEventListener('keydown', (event) => {
      if (event.key === 'Enter') readable(run).then((time) => resolve(time - event.timeStamp));
    }, { capture: true });
  }))`);
  await page.keyboard.press('Control+Enter');
  const time = await page.evaluate<number>('nextReadable');
  await settled(page);
  return time;
}

/** Waits for a condition, checked each frame. The page's security policy forbids `waitForFunction`. */
export async function until(page: Page, condition: string): Promise<void> {
  await page.evaluate(`new Promise((resolve, reject) => {
    const look = () => (${condition} ? resolve() : requestAnimationFrame(look));
    look();
    setTimeout(() => reject(new Error('The page never got there.')), 60000);
  })`);
}
