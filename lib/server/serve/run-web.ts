import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import { createRequire } from 'node:module';
import path from 'node:path';
import { appRoot, dataFolder, readSecret } from '../platform/data-folder';
import { POOL_SIZES } from '../platform/database/connection-budget';
import { configurePool } from '../platform/db';
import { log } from '../platform/log';
import { untilAborted } from '../platform/pause';
import { sendTasksTo } from '../platform/tasks/define-task';
import { startTaskPool, taskLimits } from '../platform/tasks/task-pool';
import { createMetrics, createProbes, observeRequest } from './monitoring';

export interface WebOptions {
  port: number;
  host: string;
  dev?: boolean;
}

/** Longer than the minute that proxies commonly keep a connection, so that they close it first. */
const KEEP_ALIVE_MS = 75_000;

/** Rate limits go by this header, so a client may not choose it. A proxy appends what it saw. */
function pinClientAddress(request: IncomingMessage): void {
  const forwarded = String(request.headers['x-forwarded-for'] ?? '').split(',');
  const fromProxy = process.env.FAULTLINE_TRUST_PROXY === 'true' && forwarded.at(-1)?.trim();
  request.headers['x-forwarded-for'] = fromProxy || request.socket.remoteAddress;
}

/** Next and next-auth print whole errors, whose messages can quote a trace or a secret. */
function logConsoleErrors(): void {
  console.error = (...parts: unknown[]) => {
    const error = parts.find((part) => part instanceof Error);
    const summary =
      typeof parts[0] === 'string' ? parts[0].split('\n')[0]?.slice(0, 120) : undefined;
    log.error({ error, summary }, 'framework error');
  };
}

/** Serves pages and the API until `signal` aborts, then finishes the requests under way. */
export async function runWeb({ port, host, dev }: WebOptions, signal: AbortSignal): Promise<void> {
  // A large upload on a slow line outlasts Node's default of five minutes a request.
  const server = createServer({ requestTimeout: 0, headersTimeout: 60_000 });
  server.keepAliveTimeout = KEEP_ALIVE_MS;

  if (!dev) logConsoleErrors();
  // A task process would not see edits, so the development server runs every operation itself.
  const tasks = dev ? undefined : startTaskPool(taskLimits());
  sendTasksTo(tasks?.send);
  const require = createRequire(path.join(appRoot(), 'package.json'));
  const next: typeof import('next').default = require('next');
  const app = next({ dev, dir: appRoot(), hostname: host, port, httpServer: server });
  await app.prepare();
  const handle = app.getRequestHandler();
  configurePool({ size: POOL_SIZES.probes });
  const metrics = createMetrics(tasks);
  const token =
    process.env.FAULTLINE_METRICS_TOKEN || (await readSecret(dataFolder(), 'metrics-token'));
  const probes = createProbes(metrics, token);

  let unanswered = 0;
  const closeIfDrained = () => signal.aborted && !unanswered && server.closeAllConnections();
  server.on('request', async (request, response) => {
    unanswered++;
    response.once('close', () => {
      unanswered--;
      closeIfDrained();
    });
    observeRequest(metrics, request, response);
    pinClientAddress(request);
    try {
      await (probes.get(request.url?.split('?')[0] ?? '') ?? handle)(request, response);
    } catch (error) {
      log.error({ error }, 'request failed');
      response.destroy();
    }
  });
  await once(server.listen(port, host), 'listening');
  process.send?.('ready');

  await untilAborted(signal);
  const closed = once(server.close(), 'close');
  closeIfDrained();
  // The development server's reload socket never closes by itself.
  await (dev ? app.close() : closed);
  await tasks?.stop();
}
