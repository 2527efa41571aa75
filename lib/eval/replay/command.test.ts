import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { testFolder } from '@/test/support/scratch';
import { readReply, runCommand } from './command';

const SUCCEEDS = `echo '{"outcome": "succeeded"}'`;
const run = (command: string, request = {}) => runCommand(command, request, { seconds: 60 });
const error = (text: string) => ({ outcome: 'error', error: expect.stringContaining(text) });
const isRunning = (file: string) =>
  execFileSync('ps', ['-A', '-o', 'pid=,stat='], { encoding: 'utf8' }).match(
    new RegExp(`^ *${readFileSync(file, 'utf8').trim()} +[^Z ]`, 'm'),
  ) !== null;

test.each([
  ['{"outcome":"PASS"}', 'succeeded'],
  ['{"outcome":0}\r\n', 'failed'],
  ['loading {\n{"outcome":true}\n{"outcome":"failure"}\n{"level":"info"}\nbye\n', 'failed'],
  [`log\n${JSON.stringify({ more: { outcome: 'failed' }, outcome: true }, null, 2)}`, 'succeeded'],
  ['{"outcome":"succeeded"}\n{"outcome":0.5}', 'error'],
  ['{"outcome":"error","why":"no sandbox"}', 'error'],
  ['{"outcome":null}', 'error'],
  ['succeeded', 'error'],
  ['', 'error'],
])('%j reads as %s', (output, outcome) => {
  expect(readReply(output).outcome).toBe(outcome);
});

test('a trace reaches the command whole, and only as its input', async () => {
  const at = path.join(testFolder(), 'seen');
  const request = { task: `$(touch ${at}.run) '"\n 茶` };
  await run(`cat /dev/stdin > ${at}; env > ${at}.env; ${SUCCEEDS}`, request);
  expect(JSON.parse(readFileSync(at, 'utf8'))).toEqual(request);
  expect(readFileSync(`${at}.env`, 'utf8')).not.toContain('茶');
  expect(existsSync(`${at}.run`)).toBe(false);
});

test('a command may ignore a long input, and print a long log', async () => {
  const command = `yes log | head -c 5000000; echo; ${SUCCEEDS}`;
  expect(await run(command, { task: 'x'.repeat(5e6) })).toEqual({ outcome: 'succeeded' });
});

test('a crash is an error, whatever was printed', async () => {
  expect(await run(`${SUCCEEDS}; echo no key >&2; exit 3`)).toMatchObject(error('3. no key'));
  expect(await run('./no-such-harness')).toMatchObject({ outcome: 'error', notFound: true });
});

test('a time-out lets the command clean up, and ends what it started', async () => {
  const at = path.join(testFolder(), 'pid');
  const command = `trap 'touch ${at}.tidy' TERM; (trap '' TERM; exec sleep 99) >/dev/null 2>&1 & echo $! > ${at}; wait`;
  expect(await runCommand(command, {}, { seconds: 1 })).toMatchObject(error('Timed out'));
  expect(existsSync(`${at}.tidy`)).toBe(true);
  await expect.poll(() => isRunning(at)).toBe(false);
});

test('what a finished command left running is ended', async () => {
  const at = path.join(testFolder(), 'pid');
  expect(await run(`sleep 99 & echo $! > ${at}; ${SUCCEEDS}`)).toEqual({ outcome: 'succeeded' });
  await expect.poll(() => isRunning(at)).toBe(false);
});
