import type { ImportReport } from '@/lib/core/api/imports';
import { storableData } from '@/lib/core/trace/text';
import type { Problem } from '@/lib/formats';

/** Of each kind. A file of a million bad lines must not make a report of a million lines. */
const LISTED_PROBLEMS = 1000;
const MESSAGE_LENGTH = 1000;
const LISTS = { rejected: 'rejected', warning: 'warnings', skipped: 'skipped' } as const;

/** Builds an import's report as its events come in. */
export class Tally {
  readonly report: ImportReport = {
    version: 1,
    added: 0,
    duplicates: 0,
    labels: 0,
    filled: 0,
    steps: 0,
    outcomes: { failed: 0, succeeded: 0, unknown: 0 },
    formats: [],
    totals: { rejected: 0, warnings: 0, skipped: 0 },
    rejected: [],
    warnings: [],
    skipped: [],
  };

  readonly problem = (type: keyof typeof LISTS, problem: Problem): void => {
    const list = LISTS[type];
    if (++this.report.totals[list] > LISTED_PROBLEMS) return;
    this.report[list].push(
      storableData({ ...problem, message: problem.message.slice(0, MESSAGE_LENGTH) }),
    );
  };

  file(format: string | undefined): void {
    const known = this.report.formats.find(({ name }) => name === format);
    if (known) known.files++;
    else if (format) this.report.formats.push({ name: format, files: 1 });
  }

  run(added: boolean, steps: number): void {
    this.report[added ? 'added' : 'duplicates']++;
    if (added) this.report.steps += steps;
  }
}
