import { useVirtualizer } from '@tanstack/react-virtual';
import clsx from 'clsx';
import { useCallback, useEffect, useRef, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/page';
import { useAfterFirstPaint } from '../after-paint';
import { selectedEvidence } from '../parts/shown-text';
import { useReader, useReaderStore } from '../store/state';
import { StepRow, UNLOADED_HEIGHT } from './step-row';
import { useFollowTarget } from './use-follow-target';

/** Steps fetched beyond each edge of the screen. */
const AHEAD = 8;
/** Dragging the scroll bar passes many steps that nobody will read. */
const SCROLL_PAUSE = 30;

export function StepsPane(): ReactNode {
  const store = useReaderStore();
  const visible = useReader((state) => state.visible);
  const failed = useReader((state) => state.problem !== null);
  const covered = useReader((state) => state.panel === 'skim');
  const scroller = useRef<HTMLDivElement>(null);
  const { current: start, bodies: firstScreen } = store.getInitialState();
  const painted = useAfterFirstPaint();

  const list = useVirtualizer({
    count: visible.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => visible[index] ?? 0, [visible]),
    estimateSize: () => UNLOADED_HEIGHT,
    initialOffset: start > 1 ? (start - 1) * UNLOADED_HEIGHT : undefined,
    overscan: 2,
    enabled: painted,
  });
  // What grows above the screen, or arrives at its top edge, must not push the text being read.
  list.shouldAdjustScrollPositionOnItemSizeChange = (item) =>
    (item.size === UNLOADED_HEIGHT ? item.start + 1 : item.end) <= (list.scrollOffset ?? 0);
  useFollowTarget(scroller, list, painted);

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
      : [...firstScreen.keys()].map((step) => ({ index: step - 1, step }));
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
