import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { agentRxLabel, tauRun, whoAndWhenRun } from '../support/chat-runs';
import { faultline } from '../support/processes';
import { testFolder } from '../support/scratch';

function inputFolder() {
  const folder = testFolder();
  const files = {
    '1.json': whoAndWhenRun(),
    'tau.json': [tauRun(2)],
    'z-labels.json': [agentRxLabel(2, 5)],
  };
  for (const [name, content] of Object.entries(files))
    writeFileSync(path.join(folder, name), JSON.stringify(content));
  return folder;
}

describe('the command line', () => {
  it('converts runs with their labels, and converts its own output to the same bytes', async () => {
    const folder = inputFolder();
    const { status, stdout } = await faultline(['convert', folder]);
    const runs = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect([status, runs]).toMatchObject([
      0,
      [
        { sourceId: '1', labels: [{ steps: [3] }] },
        { sourceId: '2', labels: [{ steps: [5] }] },
      ],
    ]);
    writeFileSync(path.join(folder, 'out.jsonl'), stdout);
    expect((await faultline(['convert', path.join(folder, 'out.jsonl')])).stdout).toBe(stdout);
    expect((await faultline(['convert', folder, '--format', 'none'])).status).toBe(2);
  });

  it('imports what it can, and exits with 1 naming what it cannot', async () => {
    const [folder, env] = [inputFolder(), { FAULTLINE_DATA: testFolder() }];
    const dry = await faultline(['import', folder, '--project', 'p', '--dry-run'], env);
    expect([dry.status, dry.stdout]).toEqual([
      0,
      expect.stringContaining('Would add 2 runs (9 steps) and 2 labels.'),
    ]);
    const real = await faultline(
      ['import', folder, 'missing.json', '--project', 'p', '--json'],
      env,
    );
    expect(JSON.parse(real.stdout)).toMatchObject({
      added: 2,
      duplicates: 0,
      labels: 2,
      rejected: [{ file: 'missing.json' }],
      warnings: [],
    });
    expect([real.status, real.stderr]).toEqual([
      1,
      expect.stringContaining('missing.json: There is no such file'),
    ]);
  });
});
