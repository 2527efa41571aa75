import { readdir, readFile } from 'node:fs/promises';
import { parse } from 'csv-parse/sync';
import { parseHTML } from 'linkedom';
import { describe, expect, it } from 'vitest';
import { scratchFolder } from '@/test/support/release-input';
import { evaluateRuns, labelledRun, stepLabel } from '@/test/support/scored-runs';
import { REPORT_FORMATS, writeReportFiles } from './files';
import { textReport } from './text';

const ODD_CLASS = '=<img src=x> 50% \\input{x}\u001b[2J';
const runs = [3, 3, 10].map((step, at) =>
  labelledRun(`r${at}`, step, { labels: [stepLabel([step], { failureClass: ODD_CLASS })] }),
);
const evaluation = await evaluateRuns(runs, ['last-step', 'anomaly'], {
  seed: 4821,
  ablations: ['size'],
});
const report = { ...evaluation.report, release: { name: 'v1', digest: 'f00dfeed' } };

describe('a report', () => {
  it('holds the seed, versions and digest in every form, and no NaN', async () => {
    const forms = await Promise.all(Object.values(REPORT_FORMATS).map((render) => render(report)));
    for (const text of [...forms, textReport(report, true)]) {
      for (const fact of ['4821', 'f00dfeed', ...Object.values(report.versions)])
        expect(text).toContain(fact);
      expect(text).not.toContain('NaN');
      expect(text).not.toContain('\u001b');
    }
  });

  it('in LaTeX says in its captions which runs it counts, and that it is a control', async () => {
    const tex = await REPORT_FORMATS.tex({ ...report, shuffledLabels: true });
    const captions = tex.match(/^\\caption(?!.*\(continued\)).*/gm) ?? [];
    expect(captions[0]).toContain('Accuracy. On 3 runs with a decisive label.');
    expect(captions.filter((caption) => !caption.includes('were shuffled'))).toEqual([]);
  });

  it('in HTML has its plots inside, loads nothing, and shows labels as text', async () => {
    const { document } = parseHTML(await REPORT_FORMATS.html(report));
    for (const id of ['accuracy', 'lead-time', 'ablations'])
      expect(document.querySelector(`#${id} svg`)).not.toBeNull();
    expect(document.querySelectorAll('script, link, img, [src]')).toHaveLength(0);
    expect(document.querySelector('#class')?.textContent).toContain('<img src=x>');
  });

  it('has one lead-time plot, in which ten methods differ by more than colour', async () => {
    const names = Array.from({ length: 10 }, (_, at) => `<b>&${at}`);
    const methods = Object.fromEntries(names.map((name) => [name, report.methods.anomaly!]));
    const folder = await scratchFolder();
    await writeReportFiles(folder, { ...evaluation, report: { ...report, methods } });
    const svg = await readFile(`${folder}/lead-time.svg`, 'utf8');
    const { document } = parseHTML(svg);
    const texts = [...document.querySelectorAll('[aria-label=text]')];
    expect(texts.map((text) => text.textContent)).toEqual(names);
    const marks = texts.map((text) => text.previousElementSibling?.innerHTML);
    expect(new Set(marks).size).toBe(10);
    expect(svg).not.toMatch(/var\(|<b>/);

    await writeReportFiles(folder, await evaluateRuns(runs, [], { leadTime: false }));
    expect(await readdir(folder)).not.toContain('lead-time.svg');
  });

  it('in CSV keeps full precision and starts no formula', async () => {
    const rows = parse<Record<string, string>>(await REPORT_FORMATS.csv(report), { columns: true });
    const exact = rows.find(
      (row) => row.table === 'class' && row.method === 'last-step' && row.measure === 'Exact',
    );
    expect(exact).toMatchObject({
      value: String(1 / 3),
      n: '3',
      group: expect.stringMatching(/^'=/),
    });
  });

  it('in CSV says that the reference was given, or the labels derived or shuffled', async () => {
    const odd = { ...report, referenceGiven: true, derivedLabels: 3, shuffledLabels: true };
    const [row] = parse<Record<string, string>>(await REPORT_FORMATS.csv(odd), { columns: true });
    expect(row).toMatchObject({
      reference_given: 'true',
      derived_labels: '3',
      shuffled_labels: 'true',
      grading_given: 'false',
    });
  });

  it('in LaTeX escapes what would be a command or a comment', async () => {
    // The name is long, so it is broken after the percent sign.
    expect(await REPORT_FORMATS.tex(report)).toContain('50\\%\\\\\\textbackslash{}input\\{x\\}');
  });
});
