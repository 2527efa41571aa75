import { errorMessage } from '@/lib/core/errors';
import type { Run } from '@/lib/core/trace/run';
import { storableText } from '@/lib/core/trace/text';
import { finishRun, type Image, type RunDraft } from '@/lib/formats';
import { otlpRun, type OtlpSpan } from '@/lib/formats/opentelemetry';
import { checkRunSize } from '@/lib/formats/run-size';
import type { Db } from '../../platform/db';
import { leaveWebProcess } from '../../platform/tasks/define-task';
import { readLiveSteps, type LiveRow } from './live-run';
import { factsOf } from './live-view';

type Made = { run: Run; images: Image[] } | { problem: string };

const SOURCE = { name: 'Live runs' };

function finish(live: LiveRow, read: () => RunDraft | undefined): Made {
  try {
    const draft = read();
    if (!draft) return { problem: 'Its spans hold no model or tool call.' };
    const images: Image[] = [];
    const run = finishRun({ ...draft, ...factsOf(live) }, (image) => images.push(image));
    checkRunSize(run, images);
    return { run, images };
  } catch (error) {
    return { problem: storableText(errorMessage(error)) };
  }
}

/** The run that everything stored so far makes, or why it makes none, and how many spans it read. */
export async function assembleRun(db: Db, live: LiveRow): Promise<Made & { spans: number }> {
  leaveWebProcess();
  if (!live.spanCount) {
    const steps = await readLiveSteps(db, live);
    const made = finish(live, () => ({ sourceId: live.sourceId, source: SOURCE, steps }));
    return { ...made, spans: 0 };
  }
  // By id, so that the order in which spans arrived cannot change the run.
  const rows = await db.liveSpan.findMany({
    where: { liveRunId: live.id },
    orderBy: { spanId: 'asc' },
    select: { body: true },
  });
  const made = finish(live, () => otlpRun(rows.map(({ body }) => JSON.parse(body) as OtlpSpan)));
  return { ...made, spans: rows.length };
}
