import type { Draft, Verdict } from '../labels/answer';
import type { Origin } from '../labels/label';
import type { Taxonomy } from '../labels/taxonomy';
import type { FieldGroups } from './field-groups';

/** The parts of an answer that agreement compares. */
export type Mark = { verdict: Verdict } & Pick<
  Draft,
  | 'steps'
  | 'alternatives'
  | 'failureClass'
  | 'taxonomy'
  | 'processQuality'
  | 'outcomeQuality'
  | 'criticalNodes'
>;

export interface ReviewRecord extends Mark {
  /** The stable id that orders the two reviewers of a pair. */
  reviewer: string;
  origin: Origin;
  kind: 'standard' | 'extra' | 'calibration' | 'trusted';
  assisted: boolean;
  guidelineVersion: number | null;
  /** Milliseconds since the epoch. */
  submittedAt: number;
}

export interface RunRecord {
  /** The run's key in its store. */
  key: number;
  stepCount: number;
  /** The first step of each turn. It may be left out when every answer marks the same step. */
  turnStarts?: number[];
  batch: string | null;
  purpose: 'corpus' | 'control' | 'training' | 'check';
  final: (Mark & { ruled: boolean }) | null;
  reviews: ReviewRecord[];
}

/** Two reviews of one run. A is the reviewer with the lower stable id. */
export interface Comparison {
  run: RunRecord;
  a: ReviewRecord;
  b: ReviewRecord;
}

export interface Glossary {
  /** The project's taxonomies, newest first. */
  taxonomies: Taxonomy[];
  reviewerName(reviewer: string): string;
  /** Present when pairs are grouped by a field of their runs. */
  field?: FieldGroups;
}
