import { breakDown } from '@/lib/core/agreement/breakdown';
import { pairUp } from '@/lib/core/agreement/cohorts';
import { describeMark, describeSelection } from '@/lib/core/agreement/describe';
import { fieldOf } from '@/lib/core/agreement/dimensions';
import { explainNoValues, NO_VALUE } from '@/lib/core/agreement/field-groups';
import { classConfusion, stepPlots } from '@/lib/core/agreement/plots';
import type { ReviewRecord, RunRecord } from '@/lib/core/agreement/records';
import { agreementReport } from '@/lib/core/agreement/report';
import { FINAL_LABEL, reviewerRows } from '@/lib/core/agreement/reviewers';
import { selectPairs } from '@/lib/core/agreement/selection';
import { summarise } from '@/lib/core/agreement/summary';
import type { Agreement } from '@/lib/core/api/agreement';
import * as contracts from '@/lib/core/api/agreement';
import { Refusal } from '@/lib/core/errors';
import { projectTaxonomies } from '../labels/current-guideline';
import { withRunNames } from '../labels/run-names';
import { comparedRuns, type Viewer } from '../labels/visibility';
import type { Row } from '../platform/db';
import { keptOperation } from '../platform/kept/kept-operation';
import { cursorId } from '../platform/paging';
import { withField } from './load-field';
import { loadCohort, loadCoverage, loadGlossary, loadRecords, requireNames } from './load-records';

/** The whole report as this viewer may see it. It reads through `viewer.db`, so it can share a snapshot. */
export async function computeAgreement(viewer: Viewer, records?: RunRecord[]): Promise<Agreement> {
  const [runs, coverage, taxonomies] = await Promise.all([
    records ?? loadRecords(viewer),
    loadCoverage(viewer),
    projectTaxonomies(viewer.db, viewer.project.id),
  ]);
  return { ...agreementReport(runs, taxonomies), ...coverage };
}

export const getAgreement = keptOperation(contracts.getAgreement, async (ctx, { by }) => {
  const [runs, names] = await Promise.all([loadRecords(ctx), loadGlossary(ctx)]);
  const pairs = pairUp(runs).blind;
  const groupsOf = async (key: string) =>
    breakDown(pairs, 'field', await withField(ctx, names, pairs, key));
  const byField = [];
  for (const field of new Set(by)) {
    const groups = await groupsOf(field);
    if (groups.length === 1 && groups[0]?.key === NO_VALUE) {
      throw new Refusal('invalid', explainNoValues(field));
    }
    byField.push({ field, groups });
  }
  return {
    ...(await computeAgreement(ctx, runs)),
    byBenchmark: await groupsOf('benchmark'),
    byModel: await groupsOf('model'),
    byField,
  };
});

export const getAgreementOverview = keptOperation(
  contracts.getAgreementOverview,
  async (ctx, { cohort }) => {
    const { scope, pairs, glossary } = await loadCohort(ctx, cohort);
    return { scope, summary: summarise(pairs, glossary.taxonomies), plots: stepPlots(pairs) };
  },
);

export const getAgreementBreakdown = keptOperation(
  contracts.getAgreementBreakdown,
  async (ctx, { cohort, by, field }) => {
    if (by === 'pair') requireNames(ctx);
    if (by === 'field' && !field) throw new Refusal('invalid', 'Name the field to break down by.');
    const { scope, pairs, glossary } = await loadCohort(ctx, cohort);
    const names = await withField(ctx, glossary, pairs, fieldOf({ by, field }));
    return { scope, by, rows: breakDown(pairs, by, names) };
  },
);

export const getClassConfusion = keptOperation(
  contracts.getClassConfusion,
  async (ctx, { cohort }) => {
    const { scope, pairs, glossary } = await loadCohort(ctx, cohort);
    return { scope, confusion: classConfusion(pairs, glossary.taxonomies) };
  },
);

export const getReviewerAgreement = keptOperation(
  contracts.getReviewerAgreement,
  async (ctx, { cohort }) => {
    const { scope, pairs, glossary } = await loadCohort(ctx, cohort);
    return { scope, rows: reviewerRows(pairs, glossary) };
  },
);

const TASK_PREVIEW = 200;
type PairRun = Pick<Row.Run, 'id' | 'digest' | 'sourceId' | 'task' | 'stepCount' | 'state'>;

export const listAgreementPairs = keptOperation(
  contracts.listAgreementPairs,
  async (ctx, input) => {
    if (input.by === 'pair' || input.reviewer !== undefined) requireNames(ctx);
    const start = cursorId(input.cursor) ?? 0;
    const { scope, pairs, glossary: names } = await loadCohort(ctx, input.cohort);
    const glossary = await withField(ctx, names, pairs, fieldOf(input));
    const selected = selectPairs(pairs, input, glossary).sort(
      (x, y) => Number(x.agrees) - Number(y.agrees) || x.run.key - y.run.key,
    );
    const page = selected.slice(start, start + input.limit);
    const runs = await ctx.db.$queryRaw<PairRun[]>`
    SELECT id, digest, "sourceId", task, "stepCount", state FROM ${comparedRuns(ctx)} r
    WHERE id = ANY(${page.map(({ run }) => run.key)}::int[])`;

    const items = page.flatMap(({ run: { key }, a, b, agrees }) => {
      const run = runs.find(({ id }) => id === key);
      if (!run) return [];
      // A lead may have to rule on a dispute, so its answers carry no names and are put in sorted order.
      const disputed = run.state === 'disputed';
      const named = scope.named && !disputed;
      const side = (review: ReviewRecord) => ({
        reviewer:
          named && review.reviewer !== FINAL_LABEL ? glossary.reviewerName(review.reviewer) : null,
        answer: describeMark(review, input.aspect, glossary.taxonomies),
      });
      const task = run.task.slice(0, TASK_PREVIEW).toWellFormed();
      const [x, y] = [side(a), side(b)];
      const turned = disputed && x.answer.localeCompare(y.answer, 'en', { numeric: true }) > 0;
      return [{ ...run, run: run.digest, task, a: turned ? y : x, b: turned ? x : y, agrees }];
    });
    return {
      items: await withRunNames(ctx, items, 'run'),
      nextCursor: start + input.limit < selected.length ? String(start + input.limit) : null,
      description: describeSelection(input, page, glossary),
      total: selected.length,
      agreeing: selected.filter((pair) => pair.agrees).length,
    };
  },
);
