import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { ERROR_STATUS, Refusal } from '@/lib/core/errors';
import { databaseDown } from '../platform/database/outage';
import { pool } from '../platform/db';
import type { Metrics } from './metrics';

const PATIENCE_MS = 3000;

export function databaseAnswers(): Promise<boolean> {
  const answer = pool()
    .query('SELECT 1')
    .then(
      () => true,
      () => false,
    );
  return Promise.race([answer, sleep(PATIENCE_MS, false, { ref: false })]);
}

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
  const ready: Probe = async (_request, response) => {
    if (await databaseAnswers()) reply(response, 200, { status: 'ok' });
    else refuse(response, databaseDown());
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
    ['/api/health', ready],
    ['/api/ready', ready],
    ['/api/metrics', scrape],
  ]);
}
