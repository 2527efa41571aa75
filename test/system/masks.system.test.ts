import { rm } from 'node:fs/promises';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { decodedRelease } from '../support/decoded-release';
import { faultline, scratchFolder } from '../support/processes';

it('warns of secrets, carries masks over and withdraws from the command line', async () => {
  const folder = scratchFolder();
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  const at = (name: string) => path.join(folder, name);
  const cli = (...args: string[]) =>
    faultline([...args, '--project', 'p'], { FAULTLINE_DATA: at('data') });
  const release = (name: string, ...more: string[]) =>
    cli('release', '--name', name, '--out', at(name), ...more);
  const outcome = (status: number, text: string) => ({
    status,
    stderr: expect.stringContaining(text),
  });
  await cli('import', 'test/fixtures/masks');

  const secret = ['--notes', 'password="made-up-9"'];
  const warning = 'would hold 1 password or secret';
  expect(await release('v1', ...secret, '--refuse-secrets')).toMatchObject(outcome(1, warning));
  expect(
    await release('v1', ...secret, '--redact', 'emails', '--mask', 'José Núñez'),
  ).toMatchObject(outcome(0, warning));
  expect(await release('v2')).toMatchObject(outcome(0, 'Carrying over 2 masks'));
  const holding = await decodedRelease(at('v2'));
  expect(['José Núñez', 'carla.diaz'].flatMap(holding)).toEqual([]);
  expect(await cli('masks', '--remove', '1')).toMatchObject({
    status: 0,
    stdout: '2\tTyped text: Jos… (10 characters)\n',
  });

  expect((await cli('withdraw', '--name', 'v1')).status).toBe(0);
  await rm(at('v1'), { recursive: true });
  expect(await release('v1')).toMatchObject(outcome(1, 'was withdrawn'));
});
