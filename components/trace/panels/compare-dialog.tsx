import { useMemo, useState, type ReactNode } from 'react';
import { useLoad } from '@/components/api/use-api';
import { Button } from '@/components/ui/button';
import { Select } from '@/components/ui/form';
import { Badge, Notice } from '@/components/ui/status';
import type { StepBody, Success } from '@/lib/core/api/steps';
import { plural } from '@/lib/core/format';
import { callsOf } from '@/lib/core/reading/fingerprint';
import type { Comparison, ComparisonRow } from '@/lib/core/reading/schemas';
import { stepText } from '@/lib/core/trace/text';
import { DiffView } from '../diff-view';
import { runRequests } from '../requests';
import { StepCard } from '../step-card';
import { useReader, useReaderStore } from '../store/state';
import { Dock, ScreenDialog } from './frames';
import { VirtualRows } from './virtual-rows';

/** One value a line, so that the diff picks out the arguments that differ. */
function comparable(step: StepBody): string {
  return callsOf(step)?.input.replaceAll(',"', ',\n"').replaceAll('},{', '},\n{') ?? stepText(step);
}

/** The two steps of an aligned row, in full. */
function CompareDetail({ row, other }: { row: ComparisonRow; other: string }): ReactNode {
  const { project, requests } = useReaderStore().getState();
  const otherRequests = useMemo(() => runRequests(project, other), [project, other]);
  const sides = [
    { side: row.run, source: requests, absent: 'This run has no such step.' },
    { side: row.other, source: otherRequests, absent: 'The success has no such step.' },
  ];
  const { data: steps = [], error } = useLoad([other, row], () =>
    Promise.all(
      sides.map(async ({ side, source }) => side && (await source.bodies(side.number, 1))[0]),
    ),
  );
  const [mine, theirs] = steps;
  return (
    <div
      role="group"
      aria-label="The two steps"
      tabIndex={0}
      data-scrolls
      className="min-h-0 flex-1 overflow-y-auto -outline-offset-2"
    >
      <Notice tone="danger">{error}</Notice>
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

const COLUMNS = 'grid w-full grid-cols-[1fr_7rem_1fr] items-center gap-2 px-3 text-left text-xs';

function describe({ runName, model, stepCount }: Success): string {
  const parts = [runName, model && !runName.includes(model) && model, plural(stepCount, 'step')];
  return parts.filter(Boolean).join(' · ');
}

function relation({ run, other, same }: ComparisonRow): string {
  if (same) return 'same';
  if (run && other) return 'differs';
  return run ? 'only this run' : 'only the success';
}

function Side({ side }: { side: ComparisonRow['run'] }): ReactNode {
  return (
    <span className="flex min-w-0 gap-2">
      <span className="min-w-6 shrink-0 text-right text-muted tabular-nums">{side?.number}</span>
      <span className="max-w-32 shrink-0 truncate font-semibold">{side?.actor}</span>
      <span className="truncate">{side?.summary}</span>
    </span>
  );
}

function Alignment(props: {
  comparison: Comparison;
  selected: number;
  onSelect: (row: number) => void;
}): ReactNode {
  const { comparison, selected, onSelect } = props;
  const { rows, partsAt } = comparison;
  return (
    <div className="flex h-[42%] shrink-0 flex-col border-b border-line-strong">
      <div className={`${COLUMNS} h-8 shrink-0 border-b bg-canvas font-semibold`}>
        <span>This run</span>
        <span />
        <span>The success</span>
      </div>
      <VirtualRows
        centre
        label="Aligned steps"
        count={rows.length}
        size={28}
        keepInView={selected}
        row={(index) =>
          rows[index] && (
            <button
              type="button"
              aria-current={index === selected}
              onClick={() => onSelect(index)}
              className={`${COLUMNS} h-7 -outline-offset-2 hover:bg-sunken aria-[current=true]:bg-accent-soft ${rows[index].same ? 'text-faint' : ''}`}
            >
              <Side side={rows[index].run} />
              <span className="text-center text-muted">
                {index === partsAt ? (
                  <Badge tone="warn">They part here</Badge>
                ) : (
                  relation(rows[index])
                )}
              </span>
              <Side side={rows[index].other} />
            </button>
          )
        }
      />
    </div>
  );
}

function Compare({ successes, first }: { successes: Success[]; first: Success }): ReactNode {
  const store = useReaderStore();
  const { requests, revealStep } = store.getState();
  const [other, setOther] = useState(first.id);
  const [picked, setPicked] = useState<number>();
  const { data: comparison, error } = useLoad([other], () => requests.compare(other));
  const selected = picked ?? comparison?.partsAt ?? 0;
  const row = comparison?.rows[selected];
  const close = (): void => store.setState({ panel: null });
  const step = row?.run?.number;
  return (
    <ScreenDialog
      title="Compare with a success"
      shortcut="p"
      onClose={close}
      onMove={(direction) =>
        comparison?.rows[selected + direction] && setPicked(selected + direction)
      }
      controls={
        <>
          <Select
            aria-label="Successful run"
            className="h-7 max-w-96 text-xs"
            value={other}
            onValue={(value) => {
              setOther(value);
              setPicked(undefined);
            }}
            options={successes.map((success) => [success.id, describe(success)])}
          />
          <span className="flex-1 truncate text-xs text-muted">
            {comparison?.partsAt === null
              ? 'The agent acts alike in both.'
              : 'A difference need not be a mistake.'}
          </span>
          {step && (
            <Button
              size="sm"
              onClick={() => {
                close();
                revealStep(step);
              }}
            >
              Go to step {step}
            </Button>
          )}
        </>
      }
    >
      <Notice tone="danger" className="m-4">
        {error}
      </Notice>
      {comparison && <Alignment comparison={comparison} selected={selected} onSelect={setPicked} />}
      {row && <CompareDetail key={`${other} ${selected}`} row={row} other={other} />}
    </ScreenDialog>
  );
}

export function CompareDialog(): ReactNode {
  const successes = useReader((state) => state.successes);
  const hidden = useReader((state) => state.run.outcome === null);
  if (successes[0]) return <Compare successes={successes} first={successes[0]} />;
  return (
    <Dock title="Compare with a success">
      <p className="p-3 text-muted">
        {hidden
          ? 'Outcomes are hidden here, so runs cannot be compared.'
          : 'This project has no other successful run of the same task. Import one to compare them.'}
      </p>
    </Dock>
  );
}
