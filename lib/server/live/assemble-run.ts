import { errorMessage } from '@/lib/core/errors';
import type { Run } from '@/lib/core/trace/run';
import { storableText } from '@/lib/core/trace/text';
import { finishRun, type Image, type RunDraft } from '@/lib/formats';
import { otlpRun, type OtlpSpan } from '@/lib/formats/opentelemetry';
import type { Db } from '../platform/db';
import { readLiveSteps, type LiveRow } from './live-run';
import { factsOf } from './live-view';

type Assembled = { run: Run; images: Image[] } | { problem: string };

const SOURCE = { name: 'Live runs' };

function finish(live: LiveRow, read: () => RunDraft | undefined): Assembled {
  try {
    const draft = read();
    if (!draft) return { problem: 'Its spans hold no model or tool call.' };
    const images: Image[] = [];
    const run = finishRun({ ...draft, ...factsOf(live) }, (image) => images.push(image));
    return { run, images };
  } catch (error) {
    return { problem: storableText(errorMessage(error)) };
  }
}

/** The run that everything stored so far makes, or why it makes none. */
export async function assembleRun(db: Db, live: LiveRow): Promise<Assembled> {
  if (!live.spanCount) {
    const steps = await readLiveSteps(db, live);
    return finish(live, () => ({ sourceId: live.sourceId, source: SOURCE, steps }));
  }
  // By id, so that the order in which spans arrived cannot change the run.
  const rows = await db.liveSpan.findMany({
    where: { liveRunId: live.id },
    orderBy: { spanId: 'asc' },
  });
  return finish(live, () => otlpRun(rows.map(({ body }) => JSON.parse(body) as OtlpSpan)));
}
