import type { Report } from '@/lib/core/agreement/report';
import type { Label } from '@/lib/core/labels/label';
import type { Taxonomy } from '@/lib/core/labels/taxonomy';
import type { Publication } from '@/lib/core/release/publication';
import type { Placement, SplitSettings } from '@/lib/core/release/splits';
import type { LeftOut } from '@/lib/core/release/summary';
import type { Run, Source } from '@/lib/core/trace/run';
import type { Basis, ReviewLine, RulingLine } from '@/lib/formats/release/lines';
import type { Mask, Person } from '../masking/masks';

/** One run with all that is released about it. People are already under their pseudonyms. */
export interface ReleaseEntry {
  run: Omit<Run, 'labels'>;
  placement: Placement;
  /** Null for a successful run that nobody labelled. */
  final: (Label & { basis: Basis }) | null;
  reviews: Omit<ReviewLine, 'run'>[];
  rulings: Omit<RulingLine, 'run'>[];
  /** A successful run that was mixed into a batch. */
  control?: boolean;
  redacted?: boolean;
}

/** What the datasheet says that the runs themselves cannot. */
export interface ReleaseFacts {
  project: string;
  name: string;
  notes?: string;
  publication?: Publication;
  /** The day, in UTC, on which its newest run, review or ruling was stored. */
  lastChanged: string;
  splits: SplitSettings;
  leftOut: LeftOut;
  exclusions: { reason: string; runs: number }[];
  sources: Source[];
  batches: { name: string; runs: number; recipe: unknown }[];
  policy: Record<string, string>;
  guideline?: { version: number; text: string };
  taxonomies: Taxonomy[];
  /** Over every run whose reviews are all in, the disputed ones included. */
  agreement: Report;
}

export interface ReleaseInput {
  facts: ReleaseFacts;
  /** In a fixed order. Called twice when there is something to redact. */
  entries(): AsyncIterable<ReleaseEntry>;
  /** The source id of each run that has a final label. */
  labelledSourceIds: string[];
  /** An image's bytes, or null when the store does not hold it. */
  image(digest: string): Promise<AsyncIterable<Uint8Array> | null>;
  /** The project's people. Their addresses and full names are always masked. */
  people?: Person[];
  /** What earlier releases masked, and no lead has removed since. */
  masks?: Mask[];
}

/** The strict subset holds the decisive labels that rest on an unassisted review or a ruling. */
export const isStrict = (final: Label | null): boolean =>
  final?.verdict === 'decisive' && !final.assisted && !final.open;

export const mayReshare = (source: Source): boolean => source.mayReshare !== false;
export const mayTrain = (source: Source): boolean => source.mayTrain !== false;

/** Writes one view of a release as its runs go by. */
export interface Exporter {
  /** `entry` has lost its trace if its source may not be reshared; `stepRefs` has not. */
  add(entry: ReleaseEntry, stepRefs: string[]): Promise<void>;
  /** Called even after a failure, so that no file stays open. */
  close?(): Promise<void>;
}
