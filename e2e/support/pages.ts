import AxeBuilder from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';
import type { Role } from '@/lib/core/protocol/permissions';
import { hashPassword } from '@/lib/server/platform/auth/credentials';
import type { Project } from '@/lib/server/platform/context';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { db } from '@/lib/server/platform/db';
import { PASSWORD, signIn } from '@/test/support/api-client';
import { shareSession } from '@/test/support/browser-session';
import { seedMember } from '@/test/support/seed';

let passwordHash: Promise<string> | undefined;

export async function signInAgain(page: Page, email: string) {
  await shareSession(page.context(), await signIn(process.env.E2E_BASE_URL!, email));
}

/** Makes a member with these roles and signs the page in as them. */
export async function signInAs(page: Page, project: Project, ...roles: Role[]) {
  const member = await withDatabase(async () => {
    const { id } = await seedMember(project, ...roles);
    const data = { passwordHash: await (passwordHash ??= hashPassword(PASSWORD)) };
    return db().user.update({ where: { id }, data });
  });
  await signInAgain(page, member.email);
  return member;
}

/** Waits until the page's scripts answer to clicks and keys. */
export async function ready(page: Page) {
  await page.locator('html[data-ready]').waitFor();
  // The reader comes alive after the rest of the page, and the text of its steps after that.
  const asleep = ':is([aria-label=Steps], [data-later]):not([data-live]):visible';
  await expect(page.locator(asleep)).toHaveCount(0);
}

export async function visit(page: Page, path: string) {
  await page.goto(path);
  await ready(page);
}

export async function press(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

/** The reader and the pane beside it each bind keys, and must not bind the same one. */
export async function expectDistinctKeys(page: Page) {
  await press(page, '?');
  const sheet = page.getByRole('dialog', { name: 'Keyboard shortcuts' });
  await expect(sheet).toContainText('Next step');
  const keys = await sheet.locator('li kbd').allInnerTexts();
  expect(keys).toContain('J');
  expect(keys.filter((key, at) => keys.indexOf(key) !== at)).toEqual([]);
  await press(page, 'Escape');
  await expect(sheet).toBeHidden();
}

export async function expectAccessible(page: Page) {
  await expect(page).toHaveTitle(/Faultline/);
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(serious.map(({ id, nodes }) => [page.url(), id, nodes.map((node) => node.html)])).toEqual(
    [],
  );
}
