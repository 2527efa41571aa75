import { execFile } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { ENTRY, environment } from '@/test/support/processes';
import { hasRealData, realData } from '@/test/support/real-data';
import { testFolder } from '@/test/support/scratch';

const PAGE = readFileSync('docs/study.md', 'utf8');

test.skipIf(!hasRealData)(
  "the study's commands write every file and table that its page names",
  async () => {
    const cwd = testFolder();
    symlinkSync(realData(), path.join(cwd, 'data'));
    const commands = [...PAGE.matchAll(/```sh\n([^]*?)```/g)].map(([, block]) => block).join('');
    const script = `faultline() { "$NODE" "$ENTRY" "$@"; }\n${commands}`;
    const env = environment({
      NODE: process.execPath,
      ENTRY,
      FAULTLINE_DATA: path.join(cwd, 'db'),
    });
    await promisify(execFile)('bash', ['-e', '-c', script], { cwd, env });
    const read = (file: string) => readFileSync(path.join(cwd, 'study', file), 'utf8');

    const rows = [...PAGE.matchAll(/\| `(\w+\/[\w-]+\.(?:csv|svg))` +\|(.*)\|$/gm)];
    expect(rows).toHaveLength(13);
    for (const [, file = '', ids = ''] of rows) {
      expect(read(file)).not.toBe('');
      for (const [, id] of ids.matchAll(/`(.+?)`/g)) {
        expect(read(file)).toContain(`\n${id},`);
        expect(read(file.replace('.csv', '.tex'))).toContain(`\\label{tab:faultline-${id}}`);
      }
    }

    const report = (name: string) => JSON.parse(read(`${name}/report.json`));
    expect(report('accuracy').data).toMatchObject({ decisive: 213, successful: 73 });
    expect(report('outside').methods.mine.leadTime).toEqual(
      report('accuracy').methods.lifecycle.leadTime,
    );
    expect(report('noise').humanAgreement.exact).toMatchObject({ value: 16 / 44, n: 44 });
    expect(read('noise/report.tex')).toContain('agreed (16)');
  },
  300_000,
);
