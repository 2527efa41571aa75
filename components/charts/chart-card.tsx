'use client';

import { ChartScatter, Table2 } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/page';
import { chartHeight, type ChartSpec } from './chart-spec';
import { DataTable, type TableCardProps } from './data-table';
import { DownloadButton, standaloneSvg } from './download';
import { tableCsv, type TableData } from '@/lib/core/table-data';

const FILE_WIDTH = 640;

/** The plotting library is large, so it loads only once a chart is on the page. */
const loadDrawing = () => import('./draw');

function Chart({ title, spec }: { title: string; spec: ChartSpec }): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const [failed, setFailed] = useState(false);

  useEffect(() => {
    const element = frame.current;
    if (!element) return;
    let current = true;
    const observer = new ResizeObserver(() => {
      loadDrawing()
        .then(({ draw }) => {
          if (!current || element.clientWidth === 0) return;
          const plot = draw(spec, element.clientWidth);
          // The table holds the same links, without hundreds of tab stops in the way.
          for (const link of plot.querySelectorAll('a')) link.setAttribute('tabindex', '-1');
          element.replaceChildren(plot);
        })
        .catch(() => setFailed(true));
    });
    observer.observe(element);
    return () => {
      current = false;
      observer.disconnect();
    };
  }, [spec]);

  return (
    <figure className="px-4 pb-4">
      <figcaption className={failed ? 'text-danger' : 'sr-only'}>
        {failed ? 'The plot could not be drawn.' : `Plot: ${title}.`} Its figures are also in a
        table.
      </figcaption>
      <div ref={frame} aria-hidden style={{ height: chartHeight(spec) }} />
    </figure>
  );
}

/** A plot. With `table` it can be read as one; leave that out where the table stands beside it. */
export function ChartCard({
  title,
  description,
  spec,
  table,
}: Omit<TableCardProps, 'table'> & { spec: ChartSpec; table?: TableData }): ReactNode {
  const [asTable, setAsTable] = useState(false);
  const svg = async () => standaloneSvg((await loadDrawing()).draw(spec, FILE_WIDTH), title);
  const other = asTable ? 'Plot' : 'Table';
  const actions = (
    <div className="-mt-1 -mr-2 flex">
      {table && (
        <Button
          variant="ghost"
          size="sm"
          aria-label={`Show ${title} as a ${other.toLowerCase()}`}
          onClick={() => setAsTable(!asTable)}
        >
          {asTable ? <ChartScatter aria-hidden /> : <Table2 aria-hidden />}
          {other}
        </Button>
      )}
      {table && <DownloadButton title={title} format="csv" content={() => tableCsv(table)} />}
      <DownloadButton title={title} format="svg" content={svg} />
    </div>
  );
  return (
    <Card flush title={title} actions={actions}>
      {description && <p className="-mt-3 px-4 pb-3 text-muted">{description}</p>}
      {asTable && table ? (
        <div className="overflow-y-auto" style={{ maxHeight: chartHeight(spec) + 16 }}>
          <DataTable label={title} table={table} />
        </div>
      ) : (
        <Chart title={title} spec={spec} />
      )}
    </Card>
  );
}
