import { useVirtualizer } from '@tanstack/react-virtual';
import { useContext, useLayoutEffect, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { indexFrom } from '@/lib/core/reading/visible-steps';
import { AnnotationsContext } from '../annotations';
import { useReader, useReaderStore } from '../reader-context';
import { moveStep } from '../reading-commands';
import { useLive } from '../after-paint';
import { Arcs, ARC_GUTTER } from './arcs';
import { Filters } from './filters';
import { Minimap } from './minimap';
import { OutlineItem, ROW_HEIGHT } from './outline-item';

/** The height assumed on the server, which cannot measure. */
const FIRST_SCREEN = { width: 0, height: 20 * ROW_HEIGHT };

export function OutlinePane(): ReactNode {
  const store = useReaderStore();
  const { arcs = [] } = useContext(AnnotationsContext);
  const visible = useReader((state) => state.visible);
  const current = useReader((state) => state.current);
  const scroller = useRef<HTMLDivElement>(null);
  const live = useLive();
  const [firstRow = 1] = store.getInitialState().outline.keys();
  const list = useVirtualizer({
    count: visible.length,
    getScrollElement: () => (live ? scroller.current : null),
    estimateSize: () => ROW_HEIGHT,
    initialRect: FIRST_SCREEN,
    initialOffset: (firstRow - 1) * ROW_HEIGHT,
    overscan: live ? 3 : 0,
  });

  useLayoutEffect(() => {
    const pane = scroller.current;
    if (!pane || !live) return;
    const top = indexFrom(visible, current) * ROW_HEIGHT;
    const [least, most] = [top + 3 * ROW_HEIGHT - pane.clientHeight, top - 2 * ROW_HEIGHT];
    const isFar = pane.scrollTop < least - 4 * ROW_HEIGHT || pane.scrollTop > most + 4 * ROW_HEIGHT;
    // A row under the pointer stays put; a far one comes to the middle.
    if (isFar) pane.scrollTop = top - pane.clientHeight / 2;
    else if (!pane.matches(':active'))
      pane.scrollTop = Math.min(most, Math.max(least, pane.scrollTop));
  }, [visible, current, live]);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
    event.preventDefault();
    moveStep(store, event.key === 'ArrowDown' ? 1 : -1);
  };
  const items = list.getVirtualItems();
  const showsCurrent = items.some(({ index }) => visible[index] === current);
  return (
    <nav
      aria-label="Outline"
      className="hidden w-72 shrink-0 flex-col border-r bg-canvas lg:flex 2xl:w-88"
    >
      <Filters />
      <div className="flex min-h-0 flex-1">
        <div
          ref={scroller}
          role={visible.length > 0 ? 'listbox' : 'group'}
          aria-label="Steps in brief"
          aria-activedescendant={showsCurrent ? `outline-${current}` : undefined}
          tabIndex={0}
          onKeyDown={onKeyDown}
          className="min-w-0 flex-1 overflow-x-hidden overflow-y-auto -outline-offset-2 [overflow-anchor:none]"
        >
          <div
            className="relative"
            style={{
              height: list.getTotalSize(),
              paddingTop: live ? items[0]?.start : 0,
              paddingLeft: arcs.length > 0 ? ARC_GUTTER : undefined,
            }}
          >
            {live && arcs.length > 0 && <Arcs arcs={arcs} visible={visible} />}
            {items.map(({ index }) => (
              <OutlineItem key={visible[index]} step={visible[index] ?? 0} />
            ))}
          </div>
        </div>
        <Minimap />
      </div>
    </nav>
  );
}
