import type { IncomingMessage, ServerResponse } from 'node:http';
import { log } from '../log';
import type { Metrics } from './metrics';

const SLOW_MS = 5000;

/** A path can hold an invitation's token, and a query a search: only plain words and numbers stay. */
export function loggablePath(url: string): string {
  return url
    .replace(/[?#].*/s, '')
    .split('/')
    .map((part) => (/^([a-z-]{0,20}|\d{1,9}|v\d)$/.test(part) ? part : '*'))
    .join('/');
}

function areaOf(url: string): string {
  if (url.startsWith('/_next/')) return 'asset';
  return url.startsWith('/api/') ? 'api' : 'page';
}

export function observeRequest(
  metrics: Metrics,
  { method = '', url = '' }: IncomingMessage,
  response: ServerResponse,
): void {
  const start = performance.now();
  response.once('close', () => {
    const ms = performance.now() - start;
    const status = response.statusCode;
    metrics.requests.observe({ area: areaOf(url), method, status }, ms / 1000);
    const level = status >= 500 ? 'error' : ms > SLOW_MS ? 'info' : 'debug';
    log[level]({ method, path: loggablePath(url), status, ms: Math.round(ms) }, 'request');
  });
}
