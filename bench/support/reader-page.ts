import type { BrowserContext, Page } from '@playwright/test';

/**
 * Runs in each page before anything else. `readable(run)` resolves to the time just after the
 * first frame that shows text of a step, of a run other than `run`.
 */
const PROBE = `
  window.readable = (otherThan) => new Promise((resolve) => {
    const look = () => {
      const text = document.querySelector('[data-run] [data-step] [data-part]');
      const shown = text && text.textContent && text.getBoundingClientRect().height > 0;
      if (!shown || text.closest('[data-run]').dataset.run === otherThan) return requestAnimationFrame(look);
      const afterPaint = new MessageChannel();
      afterPaint.port1.onmessage = () => resolve(performance.now());
      afterPaint.port2.postMessage(0);
    };
    requestAnimationFrame(look);
  });
  window.firstReadable = readable();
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
