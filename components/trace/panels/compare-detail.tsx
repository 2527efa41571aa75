import { useCallback, useMemo, type ReactNode } from 'react';
import type { StepBody } from '@/lib/core/api/steps';
import type { ComparisonRow } from '@/lib/core/reading/schemas';
import { callsOf } from '@/lib/core/reading/fingerprint';
import { stepText } from '@/lib/core/trace/text';
import { Notice } from '../../ui/notice';
import { DiffView } from '../diff-view';
import { useReaderStore } from '../reader-context';
import { runRequests } from '../requests';
import { StepCard } from '../step-card';
import { useLoaded } from './use-loaded';

/** One value a line, so that the diff picks out the arguments that differ. */
function comparable(step: StepBody): string {
  return callsOf(step)?.input.replaceAll(',"', ',\n"').replaceAll('},{', '},\n{') ?? stepText(step);
}

/** The two steps of an aligned row, in full. */
export function CompareDetail({ row, other }: { row: ComparisonRow; other: string }): ReactNode {
  const { project, requests } = useReaderStore().getState();
  const sides = useMemo(
    () => [
      { side: row.run, source: requests, absent: 'This run has no such step.' },
      {
        side: row.other,
        source: runRequests(project, other),
        absent: 'The success has no such step.',
      },
    ],
    [row, requests, project, other],
  );
  const load = useCallback(
    () =>
      Promise.all(
        sides.map(async ({ side, source }) => side && (await source.bodies(side.number, 1))[0]),
      ),
    [sides],
  );
  const { value: steps = [], problem } = useLoaded(load);
  const [mine, theirs] = steps;
  return (
    <div
      role="group"
      aria-label="The two steps"
      tabIndex={0}
      data-scrolls
      className="min-h-0 flex-1 overflow-y-auto -outline-offset-2"
    >
      <Notice tone="danger">{problem}</Notice>
      <div className="grid grid-cols-2 divide-x">
        {sides.map(({ side, source, absent }, index) =>
          steps[index] ? (
            <StepCard
              key={index}
              step={steps[index]}
              loadPage={source.page}
              imageUrl={source.imageUrl}
            />
          ) : (
            <p key={index} className="p-3 text-muted">
              {!side && absent}
            </p>
          ),
        )}
      </div>
      {mine && theirs && !row.same && (
        <div className="border-t p-3">
          <h3 className="mb-1.5 text-xs font-semibold text-muted">
            From this run (−) to the success (+)
          </h3>
          <DiffView before={comparable(mine)} after={comparable(theirs)} />
        </div>
      )}
    </div>
  );
}
