import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { ERROR_STATUS, Refusal } from '@/lib/core/errors';
import { databaseDown } from '../platform/database/outage';
import { countConnections, db } from '../platform/db';
import { oldestWaitingSeconds } from '../platform/jobs/attempt-job';
import { countWorkers } from '../platform/jobs/worker-presence';
import { log } from '../platform/log';
import type { TaskPool } from '../platform/tasks/task-pool';

export interface Metrics {
  registry: Registry;
  requests: Histogram<'area' | 'method' | 'status'>;
}

function setIfKnown(gauge: Gauge, value: number | null): void {
  if (value === null) gauge.remove();
  else gauge.set(value);
}

/** Nothing here counts reviews or labels, so a metric cannot unblind anyone. */
export function createMetrics(tasks?: TaskPool): Metrics {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  // This comes first, or it would count the queries of the gauges below.
  new Gauge({
    name: 'faultline_database_connections',
    help: "The web process's pooled connections, and the requests waiting for one.",
    labelNames: ['state'],
    registers,
    collect() {
      for (const [state, count] of Object.entries(countConnections())) this.set({ state }, count);
    },
  });
  new Gauge({
    name: 'faultline_database_up',
    help: '1 if the database answers.',
    registers,
    async collect() {
      this.set(Number((await workersAlive()) !== null));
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
  new Gauge({
    name: 'faultline_workers',
    help: 'Workers that are alive, across all servers.',
    registers,
    async collect() {
      setIfKnown(this, await workersAlive());
    },
  });
  new Gauge({
    name: 'faultline_oldest_waiting_job_seconds',
    help: 'The age of the oldest unfinished job that nobody is running, or 0.',
    registers,
    async collect() {
      setIfKnown(this, await unlessDatabaseDown(oldestWaitingSeconds()));
    },
  });
  new Gauge({
    name: 'faultline_tasks',
    help: "This server's heavy requests that are running, and those waiting for a process.",
    labelNames: ['state'],
    registers,
    collect() {
      for (const [state, count] of Object.entries(tasks?.count() ?? {})) this.set({ state }, count);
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

const TIMEOUT_MS = 3000;

function unlessDatabaseDown<T>(answer: Promise<T>): Promise<T | null> {
  return Promise.race([answer.catch(() => null), sleep(TIMEOUT_MS, null, { ref: false })]);
}

/** Null if the database does not answer. */
const workersAlive = () => unlessDatabaseDown(countWorkers());

const NO_WORKER =
  'No worker is running, so imports, releases and other jobs wait. Restart `faultline serve`, or run `faultline worker`. Reviewing still works.';

type Probe = (request: IncomingMessage, response: ServerResponse) => Promise<void> | void;

function reply(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json', 'cache-control': 'no-store' });
  response.end(JSON.stringify(body));
}

function refuse(response: ServerResponse, { code, message }: Refusal): void {
  reply(response, ERROR_STATUS[code], { error: { code, message } });
}

const sha256 = (text: string) => createHash('sha256').update(text).digest();

/** The paths that monitors call. They are answered ahead of Next, and need no sign-in. */
export function createProbes(metrics: Metrics, metricsToken: string): Map<string, Probe> {
  const check =
    (leastWorkers: number): Probe =>
    async (_request, response) => {
      const workers = await workersAlive();
      if (workers === null) refuse(response, databaseDown());
      else if (workers < leastWorkers) refuse(response, new Refusal('unavailable', NO_WORKER));
      else reply(response, 200, { status: 'ok', workers });
    };
  const scrape: Probe = async (request, response) => {
    const given = sha256(request.headers.authorization ?? '');
    if (!timingSafeEqual(given, sha256(`Bearer ${metricsToken}`))) {
      return refuse(
        response,
        new Refusal('unauthenticated', 'Send the metrics token as a bearer token.'),
      );
    }
    const body = await metrics.registry.metrics();
    response.writeHead(200, { 'content-type': metrics.registry.contentType }).end(body);
  };
  return new Map([
    ['/api/live', (_request, response) => reply(response, 200, { status: 'ok' })],
    // For load balancers: reviewers can work without a worker, so its loss must not shut them out.
    ['/api/health', check(0)],
    ['/api/ready', check(1)],
    ['/api/metrics', scrape],
  ]);
}
