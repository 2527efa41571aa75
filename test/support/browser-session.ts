import type { BrowserContext } from '@playwright/test';
import type { ApiClient } from './api-client';

/** Signs a browser in as whoever the client is, without the sign-in page. */
export function shareSession(context: BrowserContext, { url, cookie }: ApiClient) {
  const cookies = [...cookie.matchAll(/([^=; ]+)=([^;]*)/g)];
  return context.addCookies(cookies.map(([, name = '', value = '']) => ({ name, value, url })));
}
