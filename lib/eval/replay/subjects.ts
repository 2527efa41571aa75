import { z } from 'zod';
import { openReleaseFiles, readReleaseLines, withReleaseFiles } from '@/lib/formats/release/read';
import { toCases } from '../corpus/cases';
import type { Corpus } from '../corpus/load';
import type { Subject } from './experiment';

const EXPORT = 'exports/replay.jsonl';
const idsSchema = z.object({ run: z.string(), replay: z.string() });

type Released = {
  /** By run. They come from the corrections before masking, so a project knows them. */
  ids: Map<string, string>;
  /** Runs that the release does not hold. */
  withheld: number;
  disputed: number;
};

export function releasedReplays(place: string): Promise<Released> {
  return withReleaseFiles(place, async (given) => {
    const release = await openReleaseFiles(given);
    const { files, counts, leftOut } = release.manifest;
    const ids = new Map<string, string>();
    if (files.some(({ path }) => path === EXPORT)) {
      for await (const { run, replay } of readReleaseLines(release, EXPORT, idsSchema)) {
        ids.set(run, replay);
      }
    }
    return { ids, withheld: counts.withheld, disputed: leftOut.awaitingAdjudication };
  });
}

/** The runs that have steps and did not succeed, or that someone gave a step all the same. */
export function toSubjects({ runs }: Corpus, ids?: Map<string, string>): Subject[] {
  const reviews = new Map(runs.map(({ id, released }) => [id, released?.reviews ?? []]));
  return toCases(runs).flatMap((item) => {
    const { run, truth } = item;
    const opinions = [...run.labels, ...(reviews.get(run.id) ?? [])].filter(
      ({ origin }) => origin !== 'model',
    );
    const isMarked = opinions.some(({ steps }) => steps.length);
    if (!run.steps.length || (run.outcome === 'succeeded' && !isMarked)) return [];
    // An assisted or open final label is never scored against, but it can be tested.
    const label =
      opinions.find(({ kind }) => kind === 'final') ?? ('label' in truth ? truth.label : undefined);
    return { ...item, label, opinions, releasedId: ids?.get(run.id) };
  });
}
