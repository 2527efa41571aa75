import { Readable } from 'node:stream';
import * as contracts from '@/lib/core/api/evaluations';
import { Refusal } from '@/lib/core/errors';
import { REPORT_FORMATS } from '@/lib/eval/report/files';
import { operation } from '../platform/operation';
import { findEvaluation, viewEvaluation } from './find-evaluation';

export const downloadEvaluation = operation(contracts.downloadEvaluation, async (ctx, input) => {
  const row = await findEvaluation(ctx, input.evaluation);
  const { report, finished, release } = await viewEvaluation(ctx, row);
  if (!finished) throw new Refusal('conflict', 'This evaluation has not finished.');
  if (!report) {
    throw new Refusal(
      'conflict',
      `This report follows from labels that are hidden from you. Open release ${release} first.`,
    );
  }
  return {
    fileName: `${ctx.project.slug}-${release}-evaluation.${input.format}`,
    mediaType: 'application/octet-stream',
    body: Readable.from([await REPORT_FORMATS[input.format](report)]),
  };
});
