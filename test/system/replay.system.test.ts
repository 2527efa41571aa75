import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { faultline, spawnFaultline } from '@/test/support/processes';
import { testFolder } from '@/test/support/scratch';

const RELEASE = 'test/released/v1/release';
const CORRECTION_HELPS = `grep -q '"arm":"corrected"' && echo '{"outcome":"pass"}' || echo '{"outcome":"fail"}'`;

function workplace() {
  const folder = testFolder();
  const at = (name: string) => path.join(folder, name);
  const env = { FAULTLINE_DATA: at('data'), FAULTLINE_MODEL_URL: '' };
  return { at, env, cli: (...args: string[]) => faultline(args, env) };
}

test('replay tests the labels of a version 1 release, with no database', async () => {
  const { at, cli } = workplace();
  const args = ['replay', RELEASE, '--command', CORRECTION_HELPS, '--out', at('out')];
  const few = await cli(...args, '--attempts', '2');
  expect(few.stderr).toContain('no label can be confirmed');
  expect(few.stdout).toMatch(/2 of 2 +0 of 2 .* inconclusive/);

  const { status, stdout, stderr } = await cli(...args, '--attempts', '3', '--json');
  const { labels, pooled, outcomes } = JSON.parse(stdout);
  expect([status, pooled.confirmed, outcomes.length]).toEqual([
    0,
    labels.length,
    6 * labels.length,
  ]);
  expect(stderr).toContain(`Carrying on from ${4 * labels.length} of`);
  expect(readFileSync(at('out/labels.csv'), 'utf8')).toMatch(/^replay-pooled,.*,Difference,1,0\./m);
  expect(readFileSync(at('out/labels.tex'), 'utf8')).toContain('3 of 3 & 0 of 3');
  expect(existsSync(at('data'))).toBe(false);

  expect(await cli(...args.with(3, 'true'))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('another command'),
  });
});

test('replay exits with 1 for a command that cannot start, and with 2 for wrong usage', async () => {
  const { cli } = workplace();
  expect(await cli('replay', RELEASE, '--command', './no-such-harness')).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('could not be started'),
  });
  expect((await cli('replay', RELEASE, '--command', 'true', '--repair')).status).toBe(2);
});

test.each(['SIGINT', 'SIGKILL'] as const)(
  '%s ends the command and loses nothing',
  async (signal) => {
    const { at, env, cli } = workplace();
    // While the file `hang` exists, the third rerun waits to be ended.
    const command = `echo >> ${at('calls')}
    if [ -e ${at('hang')} ] && [ $(wc -l < ${at('calls')}) -eq 3 ]; then
      trap 'touch ${at('ended')}; exit' TERM; sleep 99 & touch ${at('waiting')}; wait
    fi 2>/dev/null; ${CORRECTION_HELPS}`;
    const args = [
      'replay',
      RELEASE,
      '--command',
      command,
      '--attempts=1',
      '--concurrency=1',
      '--json',
    ];
    writeFileSync(at('hang'), '');
    const child = spawnFaultline(args, env);
    await expect.poll(() => existsSync(at('waiting')), { timeout: 60_000 }).toBe(true);
    child.kill(signal);
    expect((await once(child, 'exit'))[0]).toBe(signal === 'SIGINT' ? 130 : null);
    await expect.poll(() => existsSync(at('ended')), { timeout: 20_000 }).toBe(true);

    rmSync(at('hang'));
    const calls = () => readFileSync(at('calls')).length;
    const { planned, errors, notRun } = JSON.parse((await cli(...args)).stdout).reruns;
    expect([errors, notRun, calls()]).toEqual([0, 0, planned + 1]);
    // A replay that finished is not carried on from.
    await cli(...args);
    expect([calls(), readdirSync(at('data/replays')).length]).toEqual([2 * planned + 1, 2]);
  },
);

test("the example's outcomes reach its project, from a release and from its disputes", async () => {
  const { at, cli } = workplace();
  execFileSync(process.execPath, ['examples/replay/make-runs.mjs', at('.')]);
  await cli('import', at('runs.jsonl'), '--project', 'warehouse');
  await cli('release', '--project', 'warehouse', '--name', 'v1', '--out', at('v1'));
  const harness = `"${process.execPath}" examples/replay/harness.mjs`;
  async function replay(...args: string[]) {
    const flags = ['--command', harness, '--project', 'warehouse', '--attempts=1', '--json'];
    const { status, stdout, stderr } = await cli('replay', ...args, ...flags);
    expect(status, stderr).toBe(0);
    return { ...JSON.parse(stdout), stderr };
  }
  const one = [at('v1'), '--run', 'order-1-true'];
  expect((await replay(...one)).recorded).toEqual({ added: 2, duplicates: 0, rejected: 0 });
  expect((await replay(...one)).recorded).toEqual({ added: 0, duplicates: 2, rejected: 0 });

  const answer = { run: 'order-1-true', step: 4, shown: { reference: true, grading: false } };
  writeFileSync(at('told.jsonl'), JSON.stringify(answer));
  const methods = ['--method=position-prior', `--predictions=told=${at('told.jsonl')}`];
  const repair = await replay(...one, '--repair', ...methods);
  expect(repair.recorded).toMatchObject({ added: 4 });
  expect(repair.stderr).toContain('told.jsonl saw the reference');

  const { search, reruns, recorded } = await replay('--search');
  const names = search.map(({ sourceId }: { sourceId: string }) => sourceId);
  expect(names.sort()).toEqual(['order-13-true-early', 'order-14-late-true']);
  expect(recorded).toEqual({ added: reruns.planned, duplicates: 0, rejected: 0 });
}, 180_000);
