import type { Page } from '@playwright/test';
import { countElements, timeOpen, until } from './reader-page';
import { milliseconds } from './timing';

export interface Stress {
  openMs: number;
  jumpMs: number;
  searchMs: number;
  /** The longest that the page was unable to answer. 0 when no task reached 50 ms. */
  longestTaskMs: number;
  elements: number;
}

/** Opens a run, scrolls through it, jumps to its last step, and searches for `needle` from the first. */
export async function stress(
  page: Page,
  url: string,
  lastStep: number,
  needle: string,
): Promise<Stress> {
  const openMs = await timeOpen(page, url);
  const counts = [await countElements(page)];
  const steps = page.getByRole('region', { name: 'Steps' });
  await steps.hover();
  for (let turn = 0; turn < 30; turn++) {
    await page.mouse.wheel(0, 500);
    await page.waitForTimeout(30);
    counts.push(await countElements(page));
  }

  const jumpMs = await milliseconds(async () => {
    await page.keyboard.press('End');
    await until(
      page,
      `document.querySelector('[data-step="${lastStep}"][aria-current] [data-part]')`,
    );
  });
  counts.push(await countElements(page));

  await page.keyboard.press('Home');
  await page.keyboard.press('/');
  await page.keyboard.insertText(needle);
  const searchMs = await milliseconds(async () => {
    await page.keyboard.press('Enter');
    await until(
      page,
      `[...CSS.highlights.get('step-focus') ?? []].some((range) => {
      const { top } = range.getBoundingClientRect();
      return top > 0 && top < innerHeight;
    })`,
    );
  });
  counts.push(await countElements(page));
  const longestTaskMs = await page.evaluate<number>('longestTask');
  return { openMs, jumpMs, searchMs, longestTaskMs, elements: Math.max(...counts) };
}
