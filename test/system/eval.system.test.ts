import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { plantedRuns } from '@/bench/support/planted-runs';
import { mockModel } from '@/test/support/mock-model';
import { faultline } from '@/test/support/processes';
import { testFolder } from '@/test/support/scratch';

function workplace() {
  const folder = testFolder();
  const at = (name: string) => path.join(folder, name);
  const lines = plantedRuns({ runs: 48, steps: 8 }).map((run) => JSON.stringify(run));
  writeFileSync(at('learn.jsonl'), lines.slice(0, 40).join('\n'));
  writeFileSync(at('test.jsonl'), lines.slice(40).join('\n'));
  const cli = (args: string[], env = {}) =>
    faultline(args, { FAULTLINE_DATA: at('data'), FAULTLINE_MODEL_URL: '', ...env });
  return { at, cli };
}

test('train writes a model that eval scores on other tasks, and refuses on its own', async () => {
  const { at, cli } = workplace();
  expect((await cli(['train', at('learn.jsonl'), '--out', at('model')])).status).toBe(0);
  const flags = ['--method', 'trained', '--model', at('model'), '--json', '--out', at('report')];
  const { stdout } = await cli(['eval', at('test.jsonl'), ...flags]);
  const statistic = { value: 1, low: expect.any(Number), high: 1 };
  expect(JSON.parse(stdout).methods.trained).toMatchObject({
    n: 6,
    exact: statistic,
    within1: statistic,
    falseAttribution: { value: 0 },
  });
  expect(readdirSync(at('report')).sort()).toEqual([
    'lead-time.svg',
    'predictions',
    'report.csv',
    'report.html',
    'report.json',
    'report.tex',
  ]);
  expect(await cli(['eval', at('learn.jsonl'), ...flags])).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('same task'),
  });
});

test('eval exits with 2 for an unknown method, and with 1 after naming a bad prediction', async () => {
  const { at, cli } = workplace();
  expect((await cli(['eval', at('test.jsonl'), '--method', 'guess'])).status).toBe(2);
  writeFileSync(at('mine.csv'), 'run,step\nrun-40,2\nrun-99,2\n');
  const { status, stdout, stderr } = await cli([
    'eval',
    at('test.jsonl'),
    '--predictions',
    `mine=${at('mine.csv')}`,
  ]);
  expect([status, stdout, stderr]).toEqual([
    1,
    expect.stringMatching(/^mine /m),
    expect.stringContaining('Unknown run "run-99"'),
  ]);
});

test('a judge states its estimate, uses the key, and writes it nowhere', async () => {
  const { at, cli } = workplace();
  const key = 'operator-key-0123456789';
  const mock = await mockModel(() => ({ json: { step: 2 } }));
  const env = {
    FAULTLINE_MODEL_URL: mock.url,
    FAULTLINE_MODEL_NAME: 'mock',
    FAULTLINE_MODEL_KEY: key,
  };
  const args = ['eval', at('test.jsonl'), '--method', 'judge-all-at-once', '--out', at('report')];
  expect((await cli([...args, '--estimate'], env)).stdout).toMatch(/prompt tokens/);
  expect(mock.requests).toHaveLength(0);
  const { stdout, stderr } = await cli(args, env);
  expect(mock.requests.map(({ headers }) => headers.authorization)).toEqual(
    Array(8).fill(`Bearer ${key}`),
  );
  const files = readdirSync(at(''), { recursive: true, encoding: 'utf8' }).filter((file) =>
    /\.\w+$/.test(file),
  );
  expect(files.filter((file) => file.includes('model-cache'))).toHaveLength(8);
  expect(
    [stdout, stderr, ...files.map((file) => readFileSync(at(file), 'utf8'))].join(),
  ).not.toContain(key);
});

test('eval reports the other methods when a judge fails, and exits with 1', async () => {
  const { at, cli } = workplace();
  const mock = await mockModel(() => ({ json: { step: 1 } }));
  const judge = ['--model-url', mock.url, '--model-name', 'mock', '--budget', '1'];
  const flags = ['--method', 'judge-all-at-once,last-step', '--json', ...judge];
  const { status, stdout, stderr } = await cli(['eval', at('test.jsonl'), ...flags]);
  expect([status, Object.keys(JSON.parse(stdout).methods)]).toEqual([
    1,
    ['last-step', 'position-prior'],
  ]);
  expect(stderr).toMatch(/judge-all-at-once failed.*budget/);
});
