import { readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { inRoot } from './checkout.mjs';

// A symbolic link is made atomically, content and all. No library is installed yet to do this.
const lock = inRoot('.setup-lock');

function holderIsGone() {
  try {
    const pid = Number(readlinkSync(lock));
    return pid === process.pid || !process.kill(pid, 0);
  } catch (error) {
    return error.code === 'ESRCH';
  }
}

/** Two commands started together must not install or build over each other. */
export async function withSetupLock(work) {
  for (let waits = 0; ; waits++) {
    try {
      symlinkSync(String(process.pid), lock);
      break;
    } catch (error) {
      if (error.code !== 'EEXIST') throw error;
      if (waits === 20)
        console.error(`Waiting for another build. If there is none, remove ${lock}.`);
      if (holderIsGone()) rmSync(lock, { force: true });
      else await sleep(100);
    }
  }
  try {
    await work();
  } finally {
    rmSync(lock, { force: true });
  }
}
