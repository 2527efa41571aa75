import { statfsSync } from 'node:fs';
import { isRefusal, Refusal } from '@/lib/core/errors';
import { dataFolder } from '../data-folder';

const DISK_FULL = /^(ENOSPC|EDQUOT|53100)$/;
/** Codes from Node, Postgres (classes 08 and 57P, 53300) and Prisma (P1001, P1002, P1008, P1017). */
const DOWN_CODE =
  /^(ECONNREFUSED|ECONNRESET|EPIPE|ETIMEDOUT|08...|57P0[123]|53300|P100[128]|P1017)$/;
/** node-postgres gives these no code. */
const DOWN_MESSAGE =
  /^(Connection terminated|timeout exceeded when trying to connect|Client has encountered a connection error|Transaction API error: Unable to start a transaction)/;
const DOWN_KIND = /^(DatabaseNotReachable|ConnectionClosed|SocketTimeout|TooManyConnections)$/;

/** An error and those it wraps: Prisma nests the driver's error under `meta`. */
function withCauses(error: unknown, depth = 0): Record<string, unknown>[] {
  if (typeof error !== 'object' || error === null || depth > 5) return [];
  const layer = error as Record<string, unknown>;
  const inner = [layer.cause, layer.meta, layer.driverAdapterError];
  return [layer, ...inner.flatMap((each) => withCauses(each, depth + 1))];
}

const matches = (pattern: RegExp, ...values: unknown[]) =>
  values.some((value) => typeof value === 'string' && pattern.test(value));

function diskFull(): Refusal {
  return new Refusal(
    'unavailable',
    "The server's disk is full, so nothing new can be saved. Saved work is safe. Ask the operator to free some space, then try again.",
  );
}

/** Postgres stops when it cannot add a 16 MB segment to its log, and all we see is that it has gone. */
function noRoomForPostgres(): boolean {
  try {
    const { bavail, bsize } = statfsSync(dataFolder());
    return bavail * bsize < 32 * 2 ** 20;
  } catch {
    return false;
  }
}

export function databaseDown(): Refusal {
  if (noRoomForPostgres()) return diskFull();
  return new Refusal(
    'unavailable',
    'The database is not answering. Saved work is safe. Try again in a moment, and tell the operator if this lasts.',
  );
}

/** An upload that the client abandons, and a request to a model, fail with the same codes. */
const OVER_HTTP = /^(aborted|fetch failed|terminated)$/;

export function isDatabaseDown(error: unknown): boolean {
  const all = withCauses(error);
  if (all.some((each) => matches(OVER_HTTP, each.message))) return false;
  return all.some(
    (each) =>
      matches(DOWN_CODE, each.code, each.originalCode) ||
      matches(DOWN_KIND, each.kind) ||
      matches(DOWN_MESSAGE, each.message),
  );
}

/** A refusal that names the outage behind `error`, or null if it is some other failure. */
export function outageRefusal(error: unknown): Refusal | null {
  if (isRefusal(error)) return null;
  if (withCauses(error).some((each) => matches(DISK_FULL, each.code, each.originalCode))) {
    return diskFull();
  }
  return isDatabaseDown(error) ? databaseDown() : null;
}
