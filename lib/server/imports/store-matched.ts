import { errorMessage } from '@/lib/core/errors';
import { PATCH } from '@/lib/formats/grading/results';
import type { Matched } from '@/lib/formats/pipeline/match-run';
import { placeLabel } from '@/lib/formats/pipeline/place-label';
import { problemAt } from '@/lib/formats/pipeline/problem';
import type { Project } from '../platform/context';
import type { Db } from '../platform/db';
import {
  lockRunSet,
  mergeIntoRuns,
  type Addition,
  type Merged,
  type StoreOptions,
} from './merge-into-runs';
import { runsWithIds, stepMarks } from './stored-run';

/** A label points at a step, and a report's verdict on a patch is linked to the closing one. */
function needsSteps({ event }: Matched): boolean {
  return event.type === 'label' || Boolean(event.facts.grading?.some(({ name }) => name === PATCH));
}

/** Stores labels and outcomes that came in other files than their runs. */
export async function storeMatched(
  tx: Db,
  project: Project,
  matched: Matched[],
  options: StoreOptions,
): Promise<Merged & { runs: { key: number }[] }> {
  await lockRunSet(tx, project);
  const runs = await runsWithIds(
    tx,
    project.id,
    matched.map(({ id }) => id),
  );
  const needed = new Set(matched.filter(needsSteps).map(({ id }) => id));
  const marks = await stepMarks(
    tx,
    runs.flatMap(({ id, key }) => (needed.has(id) ? key : [])),
  );
  const byId = new Map(runs.map((run) => [run.id, { ...run, steps: marks.get(run.key) ?? [] }]));
  const additions = matched.flatMap(({ event, id }): Addition[] => {
    const run = byId.get(id);
    const { from } = event;
    if (!run) return [];
    if (event.type === 'outcome') return [{ run, facts: event.facts, labels: [], from }];
    const warn = (message: string) => options.report?.('warning', problemAt(from, message, true));
    try {
      const label = placeLabel(event.label, run, warn);
      return [{ run, facts: {}, labels: [label], from }];
    } catch (error) {
      options.report?.('rejected', problemAt(from, errorMessage(error), true));
      return [];
    }
  });
  return { ...(await mergeIntoRuns(tx, project, additions, options)), runs };
}
