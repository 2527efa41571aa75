import { describeMark, describeSelection } from '@/lib/core/agreement/describe';
import type { ReviewRecord } from '@/lib/core/agreement/records';
import { FINAL_LABEL } from '@/lib/core/agreement/reviewers';
import { selectPairs } from '@/lib/core/agreement/selection';
import * as contracts from '@/lib/core/api/agreement';
import { operation } from '../platform/operation';
import { cursorId } from '../platform/paging';
import { loadCohort, requireNames } from './load-cohort';

const TASK_PREVIEW = 200;

export const listAgreementPairs = operation(contracts.listAgreementPairs, async (ctx, input) => {
  if (input.by === 'pair' || input.reviewer !== undefined) requireNames(ctx);
  const start = cursorId(input.cursor) ?? 0;
  const { scope, pairs, glossary } = await loadCohort(ctx, input.cohort);
  const selected = selectPairs(pairs, input, glossary).sort(
    (x, y) => Number(x.agrees) - Number(y.agrees) || x.run.key - y.run.key,
  );
  const page = selected.slice(start, start + input.limit);
  const runs = await ctx.db.run.findMany({
    where: { id: { in: page.map(({ run }) => run.key) } },
    select: { id: true, digest: true, sourceId: true, task: true, stepCount: true, state: true },
  });

  const items = page.flatMap(({ run: { key }, a, b, agrees }) => {
    const run = runs.find(({ id }) => id === key);
    if (!run) return [];
    // A lead may be the one who rules, so neither a name nor a side says whose a disputed answer is.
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
    items,
    nextCursor: start + input.limit < selected.length ? String(start + input.limit) : null,
    description: describeSelection(input, page, glossary),
    total: selected.length,
    agreeing: selected.filter((pair) => pair.agrees).length,
  };
});
