import { existsSync, readdirSync } from 'node:fs';
import { constants, getPriority, setPriority } from 'node:os';

const THREADS = '/proc/self/task';

/**
 * Lets pages come before jobs. In one pair of runs of `bench -- during-import --megabytes 40`, on two
 * busy cores, an import did not slow the review page with this, and made it 1.7 times as slow
 * without. On Linux a priority belongs to one thread, so each is lowered.
 */
export function lowerOwnPriority(): void {
  const priority = Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL);
  for (const thread of existsSync(THREADS) ? readdirSync(THREADS) : ['0']) {
    if (existsSync(`${THREADS}/${thread}`) || thread === '0') setPriority(Number(thread), priority);
  }
}
