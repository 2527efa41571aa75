import { readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { getAgreement } from '@/lib/core/api/agreement';
import { getAgreementBreakdown } from '@/lib/server/agreement';
import { OPERATOR } from '@/lib/server/platform/context';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { faultline, scratchFolder } from '@/test/support/processes';
import { hasRealData, realData } from '@/test/support/real-data';

const data = scratchFolder();
const cli = (...args: string[]) => faultline(args, { FAULTLINE_DATA: data });
afterAll(() => rmSync(data, { recursive: true, force: true }));

test('agreement refuses a project that does not exist, by name', async () => {
  const { status, stdout, stderr } = await cli('agreement', '--project', 'missing', '--json');
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr).toContain('There is no project "missing"');
});

describe.skipIf(!hasRealData)('Who&When against AgentRx', () => {
  // The expected values were computed with scikit-learn, NLTK and NumPy.
  test('their 44 pairs give the reference figures', async () => {
    await cli('import', realData('who-and-when/Hand-Crafted'), '--project', 'p');
    const labels = realData('agentrx/ground_truth/magentic_one_ground_truth.json');
    await cli('import', realData('agentrx/magentic_dataset'), labels, '--project', 'p');

    vi.stubEnv('FAULTLINE_DATA', data);
    vi.stubEnv('DATABASE_URL', undefined);
    const { rows } = await withDatabase(() =>
      getAgreementBreakdown(OPERATOR, { project: 'p', by: 'length' }),
    );
    expect(rows.map(({ exact }) => exact.value)).toEqual([9 / 13, 3 / 14, 4 / 17]);

    const { stdout } = await cli('agreement', '--project', 'p', '--json');
    const near = (value: number, digits = 6) => ({ value: expect.closeTo(value, digits), n: 44 });
    expect(getAgreement.output.parse(JSON.parse(stdout))).toMatchObject({
      pairs: 44,
      agreed: 16,
      awaitingAdjudication: 28,
      awaitingReview: 14,
      step: {
        exact: { value: 16 / 44, low: 10 / 44, high: 0.5 },
        sameTurn: near(21 / 44),
        withAlternatives: near(16 / 44),
        within1: near(21 / 44),
        within3: near(25 / 44),
        within5: near(28 / 44),
        kappa: near(0.317829),
        alpha: near(0.316882),
        alphaPosition: near(0.706896),
        kappaByLength: near(0.332633),
        meanDistance: near(7.659, 3),
        medianDistance: near(2),
      },
    });
    const out = path.join(data, 'tables');
    const printed = (await cli('agreement', '--project', 'p', '--by', 'length', '--out', out))
      .stdout;
    expect(printed).toMatch(/Same step +36\.4% \(22\.7% to 50\.0%, n = 44\)/);
    expect(printed).toMatch(/short +13 +69\.2%/);
    const file = (name: string) => readFileSync(path.join(out, name), 'utf8');
    expect(file('agreement.csv')).toContain(`short,13,${9 / 13},`);
    expect(file('agreement.tex')).toContain('short & 13 & 69.2\\%');
  });

  test('a release cut before the disputes are ruled keeps their agreement', async () => {
    const release = path.join(data, 'early');
    await cli('release', '--project', 'p', '--name', 'early', '--out', release);
    const report = JSON.parse((await cli('eval', release, '--json')).stdout);
    expect(report.data.decisive).toBe(16);
    expect(report.humanAgreement).toMatchObject({
      exact: { value: 16 / 44, n: 44 },
      sameTurn: { value: 21 / 44, n: 44 },
    });
  });
});
