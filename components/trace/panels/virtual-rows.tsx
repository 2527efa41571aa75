import { useVirtualizer } from '@tanstack/react-virtual';
import clsx from 'clsx';
import { Fragment, useEffect, useRef, type ReactNode } from 'react';

interface VirtualRowsProps {
  label: string;
  count: number;
  size: number;
  keepInView?: number;
  horizontal?: boolean;
  centre?: boolean;
  row: (index: number) => ReactNode;
}

/** Any number of equal rows, or columns, of which only those on screen exist. */
export function VirtualRows(props: VirtualRowsProps): ReactNode {
  const { label, count, size, keepInView = -1, horizontal, centre, row } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count,
    horizontal,
    getScrollElement: () => scroller.current,
    estimateSize: () => size,
    overscan: 3,
  });
  useEffect(() => {
    if (keepInView >= 0) list.scrollToIndex(keepInView, { align: centre ? 'center' : 'auto' });
  }, [list, keepInView, centre]);
  const items = list.getVirtualItems();
  const [length, before] = [list.getTotalSize(), items[0]?.start];
  return (
    <div
      ref={scroller}
      role="group"
      aria-label={label}
      tabIndex={0}
      className="min-h-0 flex-1 overflow-auto -outline-offset-2 [overflow-anchor:none]"
    >
      <div
        className={clsx(horizontal && 'flex')}
        style={
          horizontal
            ? { width: length, paddingLeft: before }
            : { height: length, paddingTop: before }
        }
      >
        {items.map(({ index }) => (
          <Fragment key={index}>{row(index)}</Fragment>
        ))}
      </div>
    </div>
  );
}
