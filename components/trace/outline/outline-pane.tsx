import { useVirtualizer } from '@tanstack/react-virtual';
import clsx from 'clsx';
import {
  useCallback,
  useContext,
  useLayoutEffect,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactNode,
} from 'react';
import { includesStep, indexFrom, neighbour } from '@/lib/core/reading/visible-steps';
import { useAfterFirstPaint } from '../after-paint';
import { AnnotationsContext } from '../annotations';
import { useReader, useReaderStore, type ReaderState } from '../store/state';
import { ARC_GUTTER, Arcs } from './arcs';
import { Filters } from './filters';
import { Minimap } from './minimap';
import { OutlineItem, ROW_HEIGHT, SKIM_ROW_HEIGHT } from './outline-item';

/** The height assumed on the server, which cannot measure. */
const FIRST_SCREEN = { width: 0, height: 20 * ROW_HEIGHT };

/** Skimming gives every step in the list a line. */
function outlineRows({ panel, visible, outlined }: ReaderState): number[] {
  return panel === 'skim' ? visible : outlined;
}

/** The current step's row, or else its turn's. */
function selectedRow(state: ReaderState): number {
  const { current, turns } = state;
  return includesStep(outlineRows(state), current)
    ? current
    : (turns.get(current)?.lead ?? current);
}

export function OutlinePane(): ReactNode {
  const store = useReaderStore();
  const { arcs = [] } = useContext(AnnotationsContext);
  const visible = useReader(outlineRows);
  const current = useReader(selectedRow);
  const skimming = useReader((state) => state.panel === 'skim');
  const height = skimming ? SKIM_ROW_HEIGHT : ROW_HEIGHT;
  const scroller = useRef<HTMLDivElement>(null);
  const painted = useAfterFirstPaint();
  const initial = store.getInitialState();
  const [firstStep = 1] = initial.outline.keys();
  const list = useVirtualizer({
    count: visible.length,
    getScrollElement: () => (painted ? scroller.current : null),
    estimateSize: () => height,
    // The list lays itself out again when this function changes.
    getItemKey: useCallback((index: number) => index * height, [height]),
    initialRect: FIRST_SCREEN,
    initialOffset: indexFrom(initial.outlined, firstStep) * ROW_HEIGHT,
    overscan: painted ? 3 : 0,
  });

  // A pin takes height from the outline, and the current row has to stay in what is left.
  const [paneHeight, setPaneHeight] = useState(0);
  useLayoutEffect(() => {
    const pane = scroller.current;
    if (!pane || !painted) return;
    const observer = new ResizeObserver(() => setPaneHeight(pane.clientHeight));
    observer.observe(pane);
    return () => observer.disconnect();
  }, [painted]);

  useLayoutEffect(() => {
    const pane = scroller.current;
    if (!pane || !painted) return;
    const top = indexFrom(visible, current) * height;
    const [least, most] = [top + 3 * height - pane.clientHeight, top - 2 * height];
    const isFar = pane.scrollTop < least - 4 * height || pane.scrollTop > most + 4 * height;
    // A row under the pointer stays put; a far one comes to the middle.
    if (isFar) pane.scrollTop = top - height * Math.floor(pane.clientHeight / height / 2);
    else if (!pane.matches(':active'))
      pane.scrollTop = Math.min(most, Math.max(least, pane.scrollTop));
  }, [visible, current, painted, height, paneHeight]);

  useLayoutEffect(() => {
    const pane = scroller.current;
    if (!skimming) return;
    pane?.focus({ preventScroll: true });
    return () => pane?.blur();
  }, [skimming]);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (skimming && event.key === 'Enter' && !event.ctrlKey && !event.metaKey) {
      store.setState({ panel: null });
    }
    if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
    event.preventDefault();
    store
      .getState()
      .moveTo(neighbour(visible, current, event.key === 'ArrowDown' ? 1 : -1) ?? current);
  };
  const items = list.getVirtualItems();
  const showsCurrent = items.some(({ index }) => visible[index] === current);
  return (
    <nav
      aria-label="Outline"
      className="hidden w-72 shrink-0 flex-col border-r bg-canvas lg:flex 2xl:w-88"
    >
      <Filters />
      <div className={clsx('flex min-h-0 flex-1', skimming && 'outline-skim')}>
        <div
          ref={scroller}
          role={visible.length > 0 ? 'listbox' : 'group'}
          aria-label="Steps in brief"
          aria-activedescendant={showsCurrent ? `outline-${current}` : undefined}
          tabIndex={0}
          onKeyDown={onKeyDown}
          className={clsx(
            'min-w-0 flex-1 overflow-x-hidden overflow-y-auto [overflow-anchor:none]',
            skimming ? 'outline-none' : '-outline-offset-2',
          )}
        >
          <div
            className="relative"
            style={{
              height: list.getTotalSize(),
              paddingTop: painted ? items[0]?.start : 0,
              paddingLeft: arcs.length > 0 ? ARC_GUTTER : undefined,
            }}
          >
            {painted && arcs.length > 0 && (
              <Arcs arcs={arcs} visible={visible} rowHeight={height} />
            )}
            {items.map(({ index }) => (
              <OutlineItem
                key={visible[index]}
                step={visible[index] ?? 0}
                skimming={skimming}
                isCurrent={visible[index] === current}
              />
            ))}
          </div>
        </div>
        <Minimap />
      </div>
    </nav>
  );
}
