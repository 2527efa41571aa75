import { useVirtualizer } from '@tanstack/react-virtual';
import clsx from 'clsx';
import { useCallback, useContext, useEffect, useLayoutEffect, useRef, type ReactNode } from 'react';
import { useShallow } from 'zustand/shallow';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/page';
import { indexFrom } from '@/lib/core/reading/visible-steps';
import { useAfterFirstPaint } from '../after-paint';
import { AnnotationsContext } from '../annotations';
import { selectedEvidence } from '../parts/shown-text';
import { useReader, useReaderStore, type ReaderState } from '../store/state';
import { StepRow, UNLOADED_HEIGHT } from './step-row';
import { useFollowTarget, useKeepPlace } from './use-follow-target';

/** Steps fetched beyond each edge of the screen. */
const AHEAD = 8;
/** Dragging the scroll bar passes many steps that nobody will read. */
const SCROLL_PAUSE = 30;

const BRIEF_HEIGHT = 51;
const BRIEF_ROWS = 14;

/** By turn a screen holds more steps than came with the page; the rest have their outline's line. */
function firstScreen({ byTurn, bodies, visible, outline, current }: ReaderState): number[] {
  if (!byTurn) return [...bodies.keys()];
  const from = indexFrom(visible, current);
  return visible.slice(from, from + BRIEF_ROWS).filter((step) => outline.has(step));
}

/** Tells the store which steps the page draws on, so that none of them is folded away. */
function useAnnotatedSteps(): void {
  const store = useReaderStore();
  const { marks = [], quotes = [], arcs = [], bands = [] } = useContext(AnnotationsContext);
  const steps = [
    ...[...marks, ...quotes].map(({ step }) => step),
    ...arcs.flatMap(({ from, to }) => [from, to]),
    ...bands.map(({ from }) => from),
  ];
  const annotated = useShallow((latest: number[]) => latest)(steps);
  useLayoutEffect(() => store.setState({ annotated }), [store, annotated]);
}

export function StepsPane(): ReactNode {
  const store = useReaderStore();
  const visible = useReader((state) => state.visible);
  const failed = useReader((state) => state.problem !== null);
  const covered = useReader((state) => state.panel === 'skim');
  const scroller = useRef<HTMLDivElement>(null);
  const byTurn = useReader((state) => state.byTurn);
  const initial = store.getInitialState();
  const estimate = byTurn ? BRIEF_HEIGHT : UNLOADED_HEIGHT;
  const painted = useAfterFirstPaint();

  const list = useVirtualizer({
    count: visible.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => visible[index] ?? 0, [visible]),
    estimateSize: () => estimate,
    initialOffset: indexFrom(initial.visible, initial.current) * estimate || undefined,
    overscan: 2,
    enabled: painted,
  });
  // What grows above the screen, or arrives at its top edge, must not push the text being read.
  list.shouldAdjustScrollPositionOnItemSizeChange = (item) =>
    (item.size === estimate ? item.start + 1 : item.end) <= (list.scrollOffset ?? 0);
  useKeepPlace(scroller, list, visible);
  useFollowTarget(scroller, list, painted);
  useAnnotatedSteps();

  const items = list.getVirtualItems();
  const [first, last] = [items[0]?.index ?? 0, items.at(-1)?.index ?? -1];
  useEffect(() => {
    if (failed || last < 0) return;
    const near = visible.slice(Math.max(0, first - AHEAD), last + AHEAD + 1);
    const timer = setTimeout(() => store.getState().loadBodies(near), SCROLL_PAUSE);
    return () => clearTimeout(timer);
  }, [store, visible, first, last, failed]);

  useEffect(() => {
    const read = (): void => {
      const selection = scroller.current && selectedEvidence(scroller.current);
      if (selection !== store.getState().selection) store.setState({ selection });
    };
    document.addEventListener('selectionchange', read);
    return () => document.removeEventListener('selectionchange', read);
  }, [store]);

  useEffect(() => {
    // With the focus here, the arrow and page keys scroll the steps.
    if (!painted || covered || document.activeElement !== document.body) return;
    scroller.current?.focus({ preventScroll: true });
  }, [painted, covered]);

  const rows =
    items.length > 0
      ? items.map(({ index }) => ({ index, step: visible[index] ?? 0 }))
      : firstScreen(initial).map((step) => ({ index: indexFrom(visible, step), step }));
  return (
    <div
      ref={scroller}
      role="region"
      aria-label="Steps"
      tabIndex={0}
      data-live={painted ? '' : undefined}
      className={clsx(
        'absolute inset-0 overflow-x-hidden overflow-y-scroll outline-none [overflow-anchor:none]',
        covered && 'lg:invisible',
      )}
    >
      {visible.length === 0 ? (
        <NoSteps />
      ) : (
        <div
          style={
            painted ? { minHeight: list.getTotalSize(), paddingTop: items[0]?.start } : undefined
          }
        >
          {rows.map(({ index, step }) => (
            <StepRow
              key={step}
              step={step}
              index={index}
              measure={painted ? list.measureElement : undefined}
            />
          ))}
        </div>
      )}
    </div>
  );
}

function NoSteps(): ReactNode {
  const { run, setFilter } = useReaderStore().getState();
  return (
    <div className="p-6">
      {run.stepCount === 0 ? (
        <EmptyState title="This run has no steps" description="Press T to read its task." />
      ) : (
        <EmptyState
          title="No step passes the filter"
          actions={<Button onClick={() => setFilter({})}>Show all steps</Button>}
        />
      )}
    </div>
  );
}
