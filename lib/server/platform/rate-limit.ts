import { Refusal } from '@/lib/core/errors';
import { formatDuration } from '@/lib/core/format';
import { db } from './db';

export interface Limit {
  key: string;
  most: number;
  seconds: number;
  /** What is counted, for the message. */
  what: string;
}

/** Counts one use, in Postgres so that the limit holds across servers. Throws past the limit. */
export async function countUse({ key, most, seconds, what }: Limit): Promise<void> {
  const [row] = await db().$queryRaw<{ count: number; wait: number }[]>`
    INSERT INTO "RateLimit" AS l (key, count, "resetsAt")
    VALUES (${key}, 1, now() + make_interval(secs => ${seconds}))
    ON CONFLICT (key) DO UPDATE SET
      count = CASE WHEN l."resetsAt" < now() THEN 1 ELSE l.count + 1 END,
      "resetsAt" = CASE WHEN l."resetsAt" < now() THEN excluded."resetsAt" ELSE l."resetsAt" END
    RETURNING count, ceil(extract(epoch FROM "resetsAt" - now()))::int AS wait`;
  if (row && row.count > most) {
    const message = `Too many ${what}. Try again in ${formatDuration(row.wait * 1000)}.`;
    throw new Refusal('rate_limited', message, { retryAfterSeconds: row.wait });
  }
}

/** Takes back one use, for limits that count only failures. */
export async function uncountUse({ key }: Limit): Promise<void> {
  await db().rateLimit.updateMany({
    where: { key, count: { gt: 0 } },
    data: { count: { decrement: 1 } },
  });
}

/** True for only the first caller, on any server, to give this key before `until`. */
export async function isFirstUse(key: string, until: Date): Promise<boolean> {
  const data = { key, count: 1, resetsAt: until };
  return (await db().rateLimit.createMany({ data, skipDuplicates: true })).count === 1;
}

export async function clearLapsedLimits(): Promise<void> {
  await db().rateLimit.deleteMany({ where: { resetsAt: { lt: new Date() } } });
}
