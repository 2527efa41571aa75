import { useContext, useMemo, type PointerEvent, type ReactNode } from 'react';
import { AnnotationsContext, toneColour, type Mark } from '../annotations';
import { useReader, useReaderStore } from '../store/state';
import { ROW_HEIGHT } from './outline-item';

/** The map has at most this many rows, whatever the run's length. */
const MOST_ROWS = 300;
const WIDTH = 26;
const LANES = { actors: [2, 6], errors: [10, 4], marks: [15, 5], hits: [21, 4] } as const;

/** Of the marks on one row the last is seen, so comments come first and the answer's own last. */
function weight({ tone }: Mark): number {
  return tone === 'neutral' ? 0 : tone === 'mark' ? 2 : 1;
}

/** One path a colour, so the map costs a few elements. */
function Lane(props: {
  lane: keyof typeof LANES;
  steps: Iterable<readonly [step: number, colour: string | undefined]>;
  stepCount: number;
}): ReactNode {
  const { lane, steps, stepCount } = props;
  const [left, width] = LANES[lane];
  const scale = Math.min(1, MOST_ROWS / stepCount);
  const rows = new Map<number, string | undefined>();
  for (const [step, colour] of steps) rows.set(Math.floor((step - 1) * scale), colour);
  const paths = new Map<string | undefined, string>();
  for (const [row, colour] of rows) {
    paths.set(colour, `${paths.get(colour) ?? ''}M${left} ${row}h${width}v1h-${width}z`);
  }
  return [...paths].map(([colour, path]) => (
    <path
      key={colour}
      data-lane={lane}
      d={path}
      fill={colour}
      opacity={lane === 'actors' ? 0.55 : 1}
    />
  ));
}

function Position({ stepCount }: { stepCount: number }): ReactNode {
  const current = useReader((state) => state.current);
  return (
    <div
      className="absolute inset-x-0 min-h-1.5 -translate-y-1/2 rounded-xs border border-ink"
      style={{ top: `${(100 * (current - 0.5)) / stepCount}%`, height: `${100 / stepCount}%` }}
    />
  );
}

/** The whole run at a glance: actors, errors, marks and search hits. Keys reach all of them too. */
export function Minimap(): ReactNode {
  const { run, moveTo } = useReaderStore().getState();
  const { stepCount } = run;
  const { marks = [] } = useContext(AnnotationsContext);
  const outline = useReader((state) => state.outline);
  const colours = useReader((state) => state.colours);
  const errors = useReader((state) => state.errors);
  const hits = useReader((state) => state.search?.result?.steps);
  const lanes = useMemo(() => {
    const actors = [...outline.values()].map(
      (row) => [row.number, colours.get(row.actor)] as const,
    );
    return (
      <>
        <Lane lane="actors" stepCount={stepCount} steps={actors} />
        <Lane
          lane="errors"
          stepCount={stepCount}
          steps={errors.map((step) => [step, toneColour('danger')])}
        />
        <Lane
          lane="hits"
          stepCount={stepCount}
          steps={(hits ?? []).map((step) => [step, '#e5a000'])}
        />
      </>
    );
  }, [stepCount, outline, colours, errors, hits]);
  if (stepCount === 0) return null;

  const go = (event: PointerEvent<HTMLDivElement>): void => {
    if (event.buttons !== 1) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const { top, height } = event.currentTarget.getBoundingClientRect();
    moveTo(Math.ceil((stepCount * (event.clientY - top)) / height));
  };
  return (
    <div className="shrink-0 border-l">
      <div
        aria-hidden
        data-minimap
        title="From the left: actors, errors, marks and search hits"
        className="relative h-full cursor-pointer touch-none select-none"
        style={{ width: WIDTH, maxHeight: stepCount * ROW_HEIGHT }}
        onPointerDown={go}
        onPointerMove={go}
      >
        <svg
          className="absolute size-full"
          viewBox={`0 0 ${WIDTH} ${Math.min(stepCount, MOST_ROWS)}`}
          preserveAspectRatio="none"
          shapeRendering="crispEdges"
        >
          {lanes}
          <Lane
            lane="marks"
            stepCount={stepCount}
            steps={marks
              .toSorted((a, b) => weight(a) - weight(b))
              .map((mark) => [mark.step, toneColour(mark.tone)])}
          />
        </svg>
        <Position stepCount={stepCount} />
      </div>
    </div>
  );
}
