import { defineConfig } from '@playwright/test';
import { chromiumOptions } from './test/support/chromium';

/** A development server compiles each page when it is first asked for. */
const patience = process.env.E2E_URL || process.env.E2E_DEV ? 4 : 1;

export default defineConfig({
  testDir: 'e2e',
  globalSetup: './e2e/support/shared-server.ts',
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  timeout: 90_000 * patience,
  expect: { timeout: 15_000 * patience },
  reporter: 'list',
  use: {
    // Global set-up fills this in before the workers load this file.
    baseURL: process.env.E2E_BASE_URL,
    viewport: { width: 1280, height: 800 },
    screenshot: 'only-on-failure',
    launchOptions: chromiumOptions(),
  },
});
