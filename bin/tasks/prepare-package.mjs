import { realpathSync, rmSync } from 'node:fs';
import { inRoot, root } from '../setup/checkout.mjs';
import { prepare } from '../setup/prepare.mjs';

// npm runs this after an install in a checkout, before it packs, and when it installs from git.
// Only the last two need the pages: a checkout builds them when it first serves.
const { npm_command: command, INIT_CWD: calledFrom = root } = process.env;
const inCheckout = `${realpathSync(calledFrom)}/`.startsWith(`${root}/`);

if (['pack', 'publish'].includes(command) || !inCheckout) {
  // The chunks of earlier builds must not ship.
  rmSync(inRoot('dist'), { recursive: true, force: true });
  await prepare('app');
} else {
  await prepare('client');
}
