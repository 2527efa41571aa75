import { z } from 'zod';
import { plural } from '../format';
import { statisticSchema } from '../stats/statistic';
import { splitSettingsSchema } from './splits';

/** Why a run of the project is not in a release. */
const LEFT_OUT_REASONS = {
  awaitingReview: 'Awaiting review',
  awaitingAdjudication: 'Awaiting adjudication',
  notQueued: 'Not queued for review',
  excluded: 'Excluded',
} as const;
export type LeftOutReason = keyof typeof LEFT_OUT_REASONS;

export const leftOutSchema = z.object({
  awaitingReview: z.number(),
  awaitingAdjudication: z.number(),
  notQueued: z.number(),
  excluded: z.number(),
});
export type LeftOut = z.infer<typeof leftOutSchema>;

export function leftOutRows(leftOut: LeftOut): { reason: string; runs: number }[] {
  return leftOutSchema
    .keyof()
    .options.map((key) => ({ reason: LEFT_OUT_REASONS[key], runs: leftOut[key] }))
    .filter(({ runs }) => runs > 0);
}

export function countLeftOut(leftOut: LeftOut): number {
  return leftOutRows(leftOut).reduce((sum, { runs }) => sum + runs, 0);
}

/** "30 runs left out: 2 awaiting review, 28 awaiting adjudication." */
export function describeLeftOut(leftOut: LeftOut): string {
  const rows = leftOutRows(leftOut);
  if (rows.length === 0) return 'No runs left out.';
  const reasons = rows.map(({ reason, runs }) => plural(runs, reason, reason).toLowerCase());
  return `${plural(countLeftOut(leftOut), 'run')} left out: ${reasons.join(', ')}.`;
}

export function easierRunsWarning(disputes: number): string {
  return `Leaving out ${plural(disputes, 'disputed run')} means that this release holds the easier runs, on which reviewers agreed.`;
}

/** A release's name is also a folder's and an archive's. */
export const releaseNameSchema = z
  .string()
  .trim()
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{N}._+ -]{0,63}$/u,
    'A release name has up to 64 letters, digits, spaces, dots, hyphens or underscores, and starts with a letter or digit',
  );

const countsByName = z.record(z.string(), z.number());

const releaseCountsSchema = z.object({
  /** Every run in the release, those whose trace is withheld among them. */
  runs: z.number(),
  withheld: z.number(),
  redacted: z.number(),
  labels: z.number(),
  strict: z.number(),
  assisted: z.number(),
  reviews: z.number(),
  rulings: z.number(),
  images: z.number(),
  splits: countsByName,
  /** Runs in each training slice, those of the smaller slices included. */
  slices: countsByName,
  verdicts: countsByName,
  /** Final labels by how they were settled. */
  bases: countsByName,
  origins: z.object({ labels: countsByName, reviews: countsByName }),
});
export type ReleaseCounts = z.infer<typeof releaseCountsSchema>;

const releaseSourceSchema = z.object({
  name: z.string(),
  credit: z.string().optional(),
  licence: z.string().optional(),
  mayReshare: z.boolean(),
  mayTrain: z.boolean(),
  runs: z.number(),
  /** Reviews that were imported from it. */
  reviews: z.number(),
});
export type ReleaseSource = z.infer<typeof releaseSourceSchema>;

export const releaseFileSchema = z.object({
  path: z.string(),
  bytes: z.number(),
  sha256: z.string().regex(/^[0-9a-f]{64}$/),
});
export type ReleaseFile = z.infer<typeof releaseFileSchema>;

export const RELEASE_FORMAT = 'faultline-release';
export const RELEASE_FORMAT_VERSION = 1;

/** A manifest without its list of files. */
export const releaseSummarySchema = z.object({
  format: z.literal(RELEASE_FORMAT),
  formatVersion: z.number(),
  name: z.string(),
  project: z.string(),
  /** Covers the rest of the manifest, and through it every file. */
  digest: z.string(),
  /** Covers the data files alone, so it is the same for the same state under another name. */
  dataDigest: z.string(),
  splits: splitSettingsSchema,
  guidelineVersion: z.number().optional(),
  counts: releaseCountsSchema,
  leftOut: leftOutSchema,
  sources: z.array(releaseSourceSchema),
  warnings: z.array(z.string()),
});
export type ReleaseSummary = z.infer<typeof releaseSummarySchema>;

const stepAgreementSchema = z.object({
  exact: statisticSchema,
  within1: statisticSchema,
  sameTurn: statisticSchema,
  withAlternatives: statisticSchema,
});
export type StepAgreement = z.infer<typeof stepAgreementSchema>;

export const manifestSchema = releaseSummarySchema.extend({
  /** Over all the project's blind pairs, those on runs that are left out too. Early releases lack it. */
  stepAgreement: stepAgreementSchema.optional(),
  files: z.array(releaseFileSchema),
});
export type Manifest = z.infer<typeof manifestSchema>;

export function nameIsTaken(name: string): string {
  return `There is already a release "${name}", and a release never changes. Choose another name.`;
}
