import { spawnSync } from 'node:child_process';
import { root } from '../setup/checkout.mjs';
import { prepare } from '../setup/prepare.mjs';

const SUITES = [
  ['node_modules/vitest/vitest.mjs', 'run'],
  ['node_modules/@playwright/test/cli.js', 'test'],
];

await prepare('app');
for (const suite of SUITES) {
  const { status } = spawnSync(process.execPath, suite, { cwd: root, stdio: 'inherit' });
  if (status !== 0) process.exitCode = 1;
}
