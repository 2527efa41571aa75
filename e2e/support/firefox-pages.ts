import { expect } from '@playwright/test';
import type { KeyInput, Page } from 'puppeteer-core';

const one = (page: Page, xpath: string) => page.locator(`::-p-xpath(${xpath})`);

export const field = (page: Page, label: string) => {
  const labels = `//label[starts-with(normalize-space(), "${label}")]`;
  return one(page, `//input[@aria-label="${label}" or @id=${labels}/@for] | ${labels}//input`);
};

export const textOf = (page: Page, selector = 'body') =>
  // The page may be between two documents, and the caller asks again.
  page.$eval(selector, (element) => (element as HTMLElement).innerText).catch(() => '');

export const expectText = (page: Page, text: string | RegExp, selector?: string) =>
  expect.poll(() => textOf(page, selector), { timeout: 60_000 }).toMatch(text);

/** Waits until the page's scripts answer to clicks and keys. */
export async function ready(page: Page) {
  await page.waitForSelector('html[data-ready]');
  await page.waitForSelector(':is([aria-label=Steps], [data-later]):not([data-live])', {
    hidden: true,
  });
}

export async function visit(page: Page, url: string) {
  // Firefox draws a window in the background only now and then.
  await page.bringToFront();
  await page.goto(url);
  await ready(page);
}

/** Clicks the button or link whose text holds these words. */
export async function click(page: Page, words: string, tag: 'button' | 'a' = 'button') {
  await ready(page);
  await one(page, `//${tag}[contains(normalize-space(), "${words}")]`).click();
}

/** Presses keys written as Playwright writes them, such as `Control+Enter`. */
export async function press(page: Page, ...chords: string[]) {
  for (const chord of chords) {
    const keys = chord.split('+') as KeyInput[];
    for (const key of keys) await page.keyboard.down(key);
    for (const key of keys.reverse()) await page.keyboard.up(key);
  }
}
