import type { IncomingMessage, ServerResponse } from 'node:http';
import { collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { db, pool } from '../platform/db';
import { log } from '../platform/log';
import { databaseAnswers } from './probes';

export interface Metrics {
  registry: Registry;
  requests: Histogram<'area' | 'method' | 'status'>;
}

/** Nothing here counts reviews or labels, so a metric cannot unblind anyone. */
export function createMetrics(): Metrics {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  new Gauge({
    name: 'faultline_database_up',
    help: '1 if the database answers.',
    registers,
    async collect() {
      this.set(Number(await databaseAnswers()));
    },
  });
  new Gauge({
    name: 'faultline_database_connections',
    help: "This server's pooled connections, and the requests waiting for one.",
    labelNames: ['state'],
    registers,
    collect() {
      const { totalCount, idleCount, waitingCount } = pool();
      this.set({ state: 'busy' }, totalCount - idleCount);
      this.set({ state: 'idle' }, idleCount);
      this.set({ state: 'waiting' }, waitingCount);
    },
  });
  new Gauge({
    name: 'faultline_jobs',
    help: 'Jobs by kind and status, across all servers.',
    labelNames: ['kind', 'status'],
    registers,
    async collect() {
      const groups = await db()
        .job.groupBy({ by: ['kind', 'status'], _count: true })
        .catch(() => []);
      this.reset();
      for (const { kind, status, _count } of groups) this.set({ kind, status }, _count);
    },
  });
  const requests = new Histogram({
    name: 'faultline_http_request_duration_seconds',
    help: 'Time from the start of a request to the end of its response.',
    labelNames: ['area', 'method', 'status'],
    buckets: [0.01, 0.025, 0.05, 0.1, 0.2, 0.5, 1, 2.5, 10],
    registers,
  });
  return { registry, requests };
}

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
